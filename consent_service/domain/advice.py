"""The five rules. For each setting, the first that applies decides."""

from functools import cached_property
from typing import NamedTuple

from consent_service.domain import reasons
from consent_service.domain.estimates import Estimate
from consent_service.domain.personal_limits import breach
from consent_service.domain.settings import Decision, Quote, Recommendation, Source
from consent_service.domain.situation import Situation
from consent_service.domain.terms import Terms


class _Verdict(NamedTuple):
    decision: Decision
    probability: float
    source: Source
    reasons: tuple[str, ...]
    review: bool = False
    quotes: tuple[Quote, ...] = ()


def advise(situation: Situation) -> tuple[Recommendation, ...]:
    rules = _Rules(situation)
    return tuple(
        _recommendation(terms, rules.verdict(terms)) for terms in situation.sheet.terms.values()
    )


class _Rules:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._choices = dict(situation.choices)
        self._accepted_risks = situation.profile.accepted_risks()

    @cached_property
    def _estimates(self) -> dict[str, Estimate]:
        """Not needed for a person who has chosen everything."""
        return self._situation.profile.estimates(self._situation.sheet)

    def verdict(self, terms: Terms) -> _Verdict:
        setting, placement = terms.setting.id, terms.placement
        if placement.necessary:
            return _Verdict("allow", 1.0, "necessary", (reasons.NECESSARY,))

        if why := self._ruled_out(terms):
            return _Verdict("deny", self._estimates[setting].probability, "rule", (why,))

        chosen = self._choices.get(setting)
        if isinstance(chosen, str):
            return _Verdict(chosen, float(chosen == "allow"), "choice", (reasons.CHOSEN[chosen],))

        verdict = self._by_preference(terms) or self._by_model(terms)
        if chosen is None:
            return verdict
        if chosen.cause == "setting" and verdict.decision == "allow":
            # A site must not come by an allow through rewording a setting that had one.
            verdict = verdict._replace(decision="deny", reasons=())
        return verdict._replace(review=True, reasons=(reasons.of_lapse(chosen), *verdict.reasons))

    def _ruled_out(self, terms: Terms) -> str | None:
        situation, placed = self._situation, terms.placement
        if situation.child:
            return reasons.CHILD
        if situation.gpc and (placed.advertising or placed.third_party):
            return reasons.GPC
        if not situation.opt_outs:
            return None
        covered = {
            "targeted_advertising": placed.advertising,
            # These laws count data that is traded for advertising as sold.
            "sale": placed.sale or (placed.advertising and placed.third_party),
            "sharing": placed.third_party,
        }
        applying = (name for name in covered if covered[name] and name in situation.opt_outs)
        return next(map(reasons.OPTED_OUT.get, applying), None)

    def _by_preference(self, terms: Terms) -> _Verdict | None:
        breaches = [found for limit in self._situation.limits if (found := breach(limit, terms))]
        if not breaches:
            return None
        probability = self._estimates[terms.setting.id].probability
        whys = tuple(map(reasons.of_breach, breaches))
        quotes = tuple(found.quote for found in breaches if found.quote)
        return _Verdict("deny", probability, "preference", whys, quotes=quotes)

    def _by_model(self, terms: Terms) -> _Verdict:
        estimate = self._estimates[terms.setting.id]
        if terms.use in self._situation.refused_uses:
            return _Verdict("deny", estimate.probability, "model", (reasons.REFUSED_THE_SAME,))
        threshold = terms.threshold(self._situation.caution)
        unmet = terms.placement.risks - self._accepted_risks
        allowed = estimate.probability >= threshold and not unmet
        whys = reasons.of_estimate(estimate, terms, threshold, unmet)
        return _Verdict("allow" if allowed else "deny", estimate.probability, "model", whys)


def _recommendation(terms: Terms, verdict: _Verdict) -> Recommendation:
    return Recommendation(
        terms.setting.id,
        verdict.decision,
        round(verdict.probability, 4),
        verdict.source,
        verdict.review,
        verdict.reasons + terms.summary,
        verdict.quotes + terms.quotes,
        terms.values,
    )

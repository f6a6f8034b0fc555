"""What to ask a person next."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from consent_service.domain.advice import advise
from consent_service.domain.personal_limits import breach
from consent_service.domain.settings import Recommendation, Setting
from consent_service.domain.situation import Situation
from recommender.questions import SETTLED
from recommender.traits import CONCERN


@dataclass(frozen=True)
class NextQuestions:
    questions: list[Setting]  # the most informative first
    settled: int  # of the settings that the person has not chosen, those we are sure of
    unsettled: int


@dataclass(frozen=True)
class WorthAsking:
    """The general questions whose answer could change a suggestion on one site."""

    limits: list[str]
    caution: bool
    concern: bool


def next_questions(
    situation: Situation, count: int, skipped: Collection[str], only_unsettled: bool = False
) -> NextQuestions:
    sheet, advice = situation.sheet, advise(situation)
    by_model = [item for item in advice if item.source == "model"]
    by_rule = sum(item.source in ("rule", "preference") for item in advice)
    if not by_model:
        return NextQuestions([], by_rule, 0)
    terms = [sheet.terms[item.setting] for item in by_model]
    own_answers = situation.allowed_uses | situation.refused_uses
    answered = {its.setting.id for its in terms if its.use in own_answers}
    fixed = answered | sheet.ruled_out_by_policy
    settled = {item.setting for item in by_model if item.setting in fixed or _is_sure(item)}
    passed = {*skipped, *(settled if only_unsettled else answered)}

    estimates, accepted = situation.profile.estimates(sheet), situation.profile.accepted_risks()
    found = situation.profile.posterior(sheet.model).next_questions(
        sheet.rows[[estimates[item.setting].row for item in by_model]],
        count,
        exclude=[index for index, item in enumerate(by_model) if item.setting in passed],
        # No other answer moves a fixed setting, so it gets a need that no other meets.
        needs=[(its.placement.risks - accepted) | ({its.setting.id} & fixed) for its in terms],
    )
    questions = [terms[index].setting for index in found.indices]
    return NextQuestions(questions, by_rule + len(settled), len(by_model) - len(settled))


def worth_asking(situation: Situation, limits: Iterable[str]) -> WorthAsking:
    def allowed(changed: Situation) -> set[str]:
        advice = advise(changed)
        return {a.setting for a in advice if a.decision == "allow" and a.source != "necessary"}

    def at_concern(level: float) -> set[str]:
        scores = tuple({**dict(situation.profile.scores), CONCERN: level}.items())
        return allowed(situation._replace(profile=situation.profile._replace(scores=scores)))

    # Less concern could bring settings in, which a limit or caution would then take out again.
    most, terms = at_concern(0), situation.sheet.terms
    return WorthAsking(
        [limit for limit in limits if any(breach(limit, terms[setting]) for setting in most)],
        allowed(situation._replace(caution=0)) != allowed(situation._replace(caution=1)),
        most != at_concern(1),
    )


def _is_sure(item: Recommendation) -> bool:
    """A likely allow that the advice holds back is not: only asking can settle it."""
    return (item.probability if item.decision == "allow" else 1 - item.probability) >= SETTLED

"""Recording what a person chose."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from consent_service.clock import now
from consent_service.domain.history import count_optional
from consent_service.domain.methods import inferred_method, with_methods
from consent_service.domain.person import Choice, Method, Person
from consent_service.domain.settings import Decision, Recommendation
from consent_service.domain.site import Site
from consent_service.errors import InvalidError
from consent_service.services import overrules
from consent_service.services.advice import Visitor, advice_for, held_person, require_settings
from consent_service.services.policies import list_revisions
from consent_service.services.terms import terms_under
from consent_service.storage.subjects import Subjects


def record_decisions(
    site: Site,
    visitor: Visitor,
    advice_shown: bool = False,
    at: datetime | None = None,
    method: Method | None = None,
) -> int:
    """How many choices were stored: none of a child's, and none on a necessary setting.

    A repeated request gives the time `at` which it first came, so that it undoes neither a later
    choice nor an erasure. Without a `method`, it is inferred.
    """
    subject, choices = visitor.subject, visitor.choices
    if subject is None:
        raise InvalidError("is required", "subject")
    if not choices:
        raise InvalidError("must name at least one setting", "choices")
    require_settings(site, choices, "choices")
    terms = terms_under(site, site.revision)
    optional = {s: decision for s, decision in choices.items() if not terms[s].placement.necessary}
    if visitor.child or not optional:
        return 0
    at, revision = (now(), site.revision) if at is None else (at, _revision_at(site, at))
    advice_shown = advice_shown or method == "suggestions"
    person = held_person(site.tenant, subject) if advice_shown else Person()
    shown = advice_for(site, person, visitor.gpc, visitor.opt_outs) if advice_shown else ()
    earlier = with_methods(site.standing(person.choices.get(site.id, {})), count_optional(terms))
    accepted = _merely_accepted(optional, shown, earlier)
    if method == "reject_all":  # a refusal of its own, even where we advised the same
        accepted = set()
    made = {
        setting: Choice(at, decision, setting not in accepted, advice_shown, revision)
        for setting, decision in optional.items()
    }
    method = method or inferred_method(made.values(), count_optional(terms))
    made = {setting: choice.made_by(method) for setting, choice in made.items()}
    keep_inherited_refusals(site, [subject])
    Subjects(site.tenant).merge([Person(subject, {site.id: made})], at)
    overrules.count_choices(site, shown, optional)
    return len(made)


def keep_inherited_refusals(site: Site, subjects: Iterable[str]) -> None:
    """Call before writing choices: one on a reused id overwrites what another setting inherits."""
    if any(
        former.setting.id in site.uses and set(former.successors) - {former.setting.id}
        for former in site.former
    ):
        store, at = Subjects(site.tenant), now()
        inherited = {
            person.subject: site.inherited(person.choices.get(site.id, {}))
            for person in store.many(subjects)
        }
        store.merge([Person(who, {site.id: its}) for who, its in inherited.items() if its], at)


def _revision_at(site: Site, at: datetime) -> int | None:
    followed = list_revisions(site, before=(site.revision or 0) + 1)
    return next((revision.number for revision in followed if revision.created_at <= at), None)


def _merely_accepted(
    choices: Mapping[str, Decision], shown: Sequence[Recommendation], earlier: Mapping[str, Choice]
) -> set[str]:
    """Choices that repeat the advice, unless the advice repeated the person's own choice."""
    return {
        advice.setting
        for advice in shown
        if choices.get(advice.setting) == advice.decision
        and not (advice.source == "choice" and earlier[advice.setting].deliberate)
    }

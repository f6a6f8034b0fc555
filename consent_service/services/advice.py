"""Advice for a person on a site. Nothing here writes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Lock
from typing import Any

from cachetools import TTLCache, cached

from consent_service import limits
from consent_service.clock import now
from consent_service.domain import questions
from consent_service.domain.advice import advise
from consent_service.domain.history import PastChoice, past_choices
from consent_service.domain.person import Choice, Person
from consent_service.domain.settings import Decision, OptOut, Recommendation
from consent_service.domain.site import Site
from consent_service.domain.situation import Situation, situation_of
from consent_service.errors import InvalidError
from consent_service.services.freshness import STORE_PATIENCE_SECONDS
from consent_service.services.inline_answers import inline_response
from consent_service.services.models import serving_model
from consent_service.services.sites import recent_site
from consent_service.services.terms import sheet_for, terms_under
from consent_service.storage.database import deadline
from consent_service.storage.subjects import Subjects

# Of a person's other sites, the latest few say enough, and each costs a look-up.
_OTHER_SITES = 10
_CACHED_RECOMMENDATIONS = 25_000


@dataclass(frozen=True)
class Visitor:
    """What a request tells of a person, beside what is held on them."""

    subject: str | None = None
    answers: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Decision] = field(default_factory=dict)
    gpc: bool = False
    child: bool = False
    opt_outs: frozenset[OptOut] = frozenset()


@dataclass(frozen=True)
class Advice:
    model_version: str
    policy_revision: int | None
    recommendations: Sequence[Recommendation]


def prepare(site: Site) -> None:
    """Read a new site's wording now, so that its first visitor does not wait for that."""
    sheet_for(serving_model(site.tenant), site)


def recommend(site: Site, visitor: Visitor) -> Advice:
    return _advice(site, _situation(site, visitor, held_person(site.tenant, visitor.subject)))


def recommend_many(site: Site, visitors: Sequence[Visitor]) -> list[Advice]:
    most = limits.RECOMMENDATIONS_PER_BATCH // max(len(site.settings), 1)
    if len(visitors) > most:
        raise InvalidError(f"at most {most} at a time, for a site with so many settings", "people")
    subjects = [visitor.subject for visitor in visitors if visitor.subject]
    held = {person.subject: person for person in Subjects(site.tenant).many(subjects)}
    return [_advice(site, _situation(site, v, held.get(v.subject, Person()))) for v in visitors]


def advice_for(
    site: Site, person: Person, gpc: bool, opt_outs: frozenset[OptOut] = frozenset()
) -> Sequence[Recommendation]:
    return _advise(_situation(site, Visitor(gpc=gpc, opt_outs=opt_outs), person))


def next_questions(
    site: Site, visitor: Visitor, count: int = 3, skipped: Collection[str] = ()
) -> questions.NextQuestions:
    require_settings(site, skipped, "skipped")
    situation = _situation(site, visitor, held_person(site.tenant, visitor.subject))
    return questions.next_questions(situation, count, set(skipped))


def held_person(tenant: str, subject: str | None) -> Person:
    """An unknown subject is a newcomer. A store that fails raises: a refusal may be in it."""
    if subject is None:
        return Person()
    with deadline(STORE_PATIENCE_SECONDS):
        return Subjects(tenant).get(subject) or Person()


def history_of(tenant: str, person: Person, sites: Collection[str]) -> list[PastChoice]:
    """The person's choices on these sites. Training reads them the same way."""
    found: list[PastChoice] = []
    for site_id in sites:
        site = recent_site(tenant, site_id)
        found += past_choices(site, person.choices[site_id], person.preferences, terms_under)
    return found


def require_settings(site: Site, settings: Collection[str], field_name: str) -> None:
    known = terms_under(site, site.revision) if settings else {}
    for setting in settings:
        if setting not in known:
            raise InvalidError("the site has no such setting", f"{field_name}.{setting}")


def _advice(site: Site, situation: Situation) -> Advice:
    return Advice(situation.sheet.model.version, site.revision, _advise(situation))


# People come back, and many have chosen alike. A new choice or an erasure is a new situation.
@cached(TTLCache(_CACHED_RECOMMENDATIONS, ttl=600, getsizeof=lambda a: len(a) + 1), lock=Lock())
def _advise(situation: Situation) -> tuple[Recommendation, ...]:
    return advise(situation)


def _situation(site: Site, visitor: Visitor, held: Person) -> Situation:
    person = _with_request(site, visitor, held)
    history = history_of(site.tenant, person, _other_sites(site, person))
    history += past_choices(site, person.choices.get(site.id, {}), person.preferences, terms_under)
    sheet_of = partial(sheet_for, serving_model(site.tenant))
    return situation_of(
        site, person, history, sheet_of, visitor.gpc, visitor.child, visitor.opt_outs
    )


def _with_request(site: Site, visitor: Visitor, person: Person) -> Person:
    if visitor.choices:
        require_settings(site, visitor.choices, "choices")
        at = now()
        fresh = {
            setting: Choice(at, decision, revision=site.revision)
            for setting, decision in visitor.choices.items()
        }
        here = {**person.choices.get(site.id, {}), **fresh}
        person = replace(person, choices={**person.choices, site.id: here})
    if visitor.answers:
        response = inline_response(site.tenant, visitor.answers)
        person = replace(person, responses={**person.responses, "": response})
    return person


def _other_sites(site: Site, person: Person) -> list[str]:
    others = [other for other in person.choices if other != site.id]
    others.sort(key=lambda other: max(choice.at for choice in person.choices[other].values()))
    return others[-_OTHER_SITES:]

"""The onboarding survey: limits and caution, then the few settings that tell most of the rest."""

from flask import Blueprint, request
from werkzeug.wrappers import Response

from consent_service.api.access import requires
from consent_service.services.advice import held_person
from consent_service.services.responses import onboarding_scenarios, record_onboarding
from consent_service.services.terms import terms_under
from consent_service.web.preferences.visit import Visit, decisions_in_form
from surveys.instruments import ONBOARDING, built_in

blueprint = Blueprint("onboarding", __name__, url_prefix="/preferences/<site>")
_QUESTIONS = 3


@blueprint.get("/limits")
@requires("people", visit=True)
def limits(site: str) -> str:
    visit = Visit.to(site)
    person = held_person(visit.site.tenant, visit.subject)
    earlier = person.responses.get(ONBOARDING)
    # Limits can also be set through the API, so the preferences have the last word.
    answers = {**(earlier.answers if earlier else {}), "limits": person.preferences.limits}
    return visit.page("limits", survey=built_in()[ONBOARDING], answers=answers)


@blueprint.post("/limits")
@requires("people", visit=True)
def save_limits(site: str) -> Response:
    visit = Visit.to(site)
    answers = {**request.form.to_dict(), "limits": request.form.getlist("limits")}
    answers.pop("owner", None)
    record_onboarding(visit.site, visit.subject, answers, {})
    return visit.go("onboarding.question")


@blueprint.get("/question")
@requires("people", visit=True)
def question(site: str) -> str | Response:
    """One at a time, since each answer changes which is best to ask next."""
    visit, asked = Visit.to(site), request.args.getlist("asked")
    left = [s for s in onboarding_scenarios(visit.site, visit.subject) if s.id not in asked]
    if len(asked) >= _QUESTIONS or not left:
        return visit.go("preferences.settings")
    terms = terms_under(visit.site, visit.site.revision)[left[0].id]
    return visit.page("question", terms=terms, asked=asked, most=_QUESTIONS)


@blueprint.post("/question")
@requires("people", visit=True)
def answer(site: str) -> Response:
    visit = Visit.to(site)
    if scenarios := decisions_in_form("scenario"):
        record_onboarding(visit.site, visit.subject, {}, scenarios)
    return visit.go("onboarding.question", asked=request.form.getlist("asked"))

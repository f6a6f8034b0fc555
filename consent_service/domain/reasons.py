"""Why a setting got its advice, in plain words addressed to the person."""

import sys
from functools import lru_cache

from consent_service.domain.estimates import Estimate
from consent_service.domain.fact_labels import listed
from consent_service.domain.facts import FACTS
from consent_service.domain.history import Lapse
from consent_service.domain.personal_limits import Breach
from consent_service.domain.terms import Terms
from recommender import Reason

NECESSARY = "The site needs this in order to work, so it cannot be turned off."
CHILD = "Nothing optional is suggested for a child."
GPC = "Your browser sends Global Privacy Control, which refuses advertising, sale and sharing."
OPTED_OUT = {
    "sale": "You opted out of the sale of your data.",
    "sharing": "You opted out of sharing your data with other companies.",
    "targeted_advertising": "You opted out of targeted advertising.",
}
REFUSED_THE_SAME = "You said no when asked the same thing before."
CHOSEN = {"allow": "You allowed this yourself.", "deny": "You refused this yourself."}

LIMIT_WORDING = {fact.limit: fact.limit_wording for fact in FACTS.values()}
_RISK_WORDING = {
    "advertising": "advertising",
    "sale": "a sale of data",
    "ai_training": "training AI",
    "precise_location": "precise location",
    "sensitive": "sensitive data",
    "unplaced": "wording we cannot place",
}
_CATEGORY_WORDING = {"functional": "optional features"}
_ON_BALANCE = ("On balance, you would probably refuse.", "On balance, you would probably allow.")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def of_lapse(lapse: Lapse) -> str:
    if lapse.cause == "policy":
        topics = listed([FACTS[fact].topic for fact in lapse.names])
        return (
            f"You allowed this, but the policy has since become worse on {topics}. Please review."
        )
    if lapse.cause == "limit":
        return f"You allowed this, but it fails your limit {_limit(lapse.names[0])}. Please review."
    return "You allowed this, but the setting now covers more than it did. Please review."


def of_breach(breach: Breach) -> str:
    if breach.by_setting:
        return f"This setting goes against your limit {_limit(breach.limit)}."
    if breach.unread:
        return f"Your limit {_limit(breach.limit)} needs a promise, and we could read none."
    if breach.silent:
        return f"Your limit {_limit(breach.limit)} needs a promise, and that is not stated."
    return f"The policy fails your limit {_limit(breach.limit)}."


def of_estimate(
    estimate: Estimate, terms: Terms, threshold: float, unmet_risks: frozenset[str]
) -> tuple[str, ...]:
    """Whatever overruled the model, or else its terms that point the way it leans."""
    likely = estimate.probability >= 0.5
    gate = (_of_risks(unmet_risks, accepted=False),) if unmet_risks else ()
    if likely and gate:
        return gate
    if likely and estimate.probability < threshold:
        by_policy = estimate.probability < terms.threshold(caution=0)
        why = "what the policy says" if by_policy else "the caution you asked for"
        return (f"You might allow this, but given {why} we are not sure enough to suggest it.",)
    if likely and terms.placement.risks:
        gate = (_of_risks(terms.placement.risks, accepted=True),)
    leaning = (
        sys.intern(sentence)  # cached advice repeats these many thousands of times
        for reason in estimate.reasons
        if (reason.effect > 0) == likely
        and (sentence := _of_term(reason, terms, estimate.data_field))
    )
    return gate + tuple(dict.fromkeys(leaning)) or (_ON_BALANCE[likely],)


def _of_term(reason: Reason, terms: Terms, data_field: str) -> str | None:
    allowing = reason.effect > 0
    do, did = ("allow", "said yes to") if allowing else ("refuse", "said no to")
    match reason.kind:
        case "data_field" if data_field:
            count = reason.allowed if allowing else reason.refused
            number = _NUMBERS[count - 1] if count <= len(_NUMBERS) else count
            return f"You {did} {number} other {data_field} setting{'s' * (count > 1)}."
        case "similar_data":
            return f"You have {did} the use of similar data."
        case "purpose":
            return f"You have {did} the same purpose before."
        case "category":
            category = terms.placement.category or terms.setting.category
            return f"You have {did} {_CATEGORY_WORDING.get(category, category)} before."
        case "recipient":
            user = "third parties" if terms.placement.third_party else "the site itself"
            return f"You have {did} other uses of your data by {user}."
        case "site":
            return f"You have mostly {did} this site's settings."
        case "habit":
            return f"You have mostly {did} settings so far."
        case "survey":
            return f"People who answer surveys as you do tend to {do} this."
        case "population":
            return f"People tend to {do} settings like this."
        case fact if fact in FACTS:  # the setting's summary goes on to say which
            return f"What the policy says counts {'for' if allowing else 'against'} it."
    return None


@lru_cache(maxsize=1024)
def _of_risks(risks: frozenset[str], accepted: bool) -> str:
    kinds = sorted({_RISK_WORDING[risk.partition(":")[0]] for risk in risks})
    if accepted:
        return f"This involves {listed(kinds)}, and you have said yes to the like."
    return (
        f"This involves {listed(kinds)}, which we suggest only once you have said yes to the like."
    )


def _limit(name: str) -> str:
    return f'"{LIMIT_WORDING.get(name, name.replace("_", " "))}"'

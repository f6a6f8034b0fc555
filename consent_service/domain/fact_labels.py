"""A setting's facts as short labels for a person."""

from collections.abc import Sequence

from consent_service.domain.facts import FACTS, NOT_STATED, Fact, Facts
from consent_service.domain.settings import PolicyStatus
from policy_analysis.findings.icons import period_in_words

_WITHOUT_FACTS = {
    "none": "The site has given no privacy policy, so how it treats data is not stated.",
    "unread": "We could not read the site's privacy policy.",
}
# People are told of silence only on these. Few policies speak of the others for each setting.
_MISSED = ("sold", "shared", "retention")


def fact_labels(facts: Facts, status: PolicyStatus) -> tuple[str, ...]:
    """The worst first, then what is not stated."""
    if status != "ok":
        return (_WITHOUT_FACTS[status],)
    stated = [name for name, fact in facts.items() if fact.value is not None]
    stated.sort(key=lambda name: facts[name].level <= NOT_STATED)
    labels = [f"{fact_label(name, facts[name])}." for name in stated]
    if silent := [FACTS[name].topic for name in _MISSED if name not in stated]:
        labels.append(f"Not stated: {listed(silent)}.")
    return tuple(labels)


def fact_label(name: str, fact: Fact) -> str:
    if fact.value is None:
        return f"Not stated: {FACTS[name].topic}"
    period = period_in_words(fact.days) if fact.days else ""
    if fact.statement and "at_least" in fact.statement.qualifiers:
        period = f"at least {period}"
    return FACTS[name].labels[fact.value].format(period=period)


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))

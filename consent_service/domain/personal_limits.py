"""The limits a person can set, and whether a setting's terms keep to them."""

from collections.abc import Iterable
from dataclasses import dataclass

from consent_service.domain.facts import FACTS, NOT_STATED
from consent_service.domain.quotes import excerpt
from consent_service.domain.settings import Quote
from consent_service.domain.terms import Terms

# Each needs its fact to be stated and good.
FACT_LIMITS = {definition.limit: name for name, definition in FACTS.items()}
# Any yes-or-no parameter gives two more, such as `no_data_sale`.
_PARAMETER_PREFIXES = {"no": False, "needs": True}


@dataclass(frozen=True)
class Breach:
    limit: str
    by_setting: bool = False  # the setting itself is what the limit rules out
    silent: bool = False  # the policy does not say
    unread: bool = False  # nor could it be read
    quote: Quote | None = None  # where the setting's own quotes do not hold it


def limit_names(parameters: Iterable[str]) -> list[str]:
    names = (f"{prefix}_{parameter}" for parameter in parameters for prefix in _PARAMETER_PREFIXES)
    return list(dict.fromkeys([*FACT_LIMITS, *names]))


def breach(limit: str, terms: Terms) -> Breach | None:
    """Not stated fails a limit."""
    if limit not in FACT_LIMITS:
        return _parameter_breach(limit, terms)
    name = FACT_LIMITS[limit]
    if FACTS[name].is_declared(terms.placement):
        return Breach(limit, by_setting=True)
    fact = terms.facts[name]
    if fact.value is None:
        return _by_silence(limit, terms)
    return Breach(limit) if fact.level >= NOT_STATED else None


def _by_silence(limit: str, terms: Terms) -> Breach:
    return Breach(limit, silent=True, unread=terms.policy_status == "unread")


def _parameter_breach(limit: str, terms: Terms) -> Breach | None:
    prefix, _, name = limit.partition("_")
    parameter = terms.parameters.get(name)
    if parameter is None or parameter.value is None:
        return _by_silence(limit, terms)
    if bool(parameter.value) == _PARAMETER_PREFIXES[prefix]:
        return None
    quotes = (excerpt(one, name).on_page(terms.policy_page) for one in parameter.evidence)
    return Breach(limit, quote=next(quotes, None))

"""What a practice amounts to, without the distinctions that a rewording alone can tip."""

from collections.abc import Iterable

from policy_analysis.analysis import Parameter, Practice

_IN_GENERAL = ("unspecified", "generic_personal_information")
_GO_WITHOUT_SAYING = {"basic_service_feature", "unspecified", "service_provider", "other"}


def substance(practices: Iterable[Practice]) -> set[tuple[object, ...]]:
    """Collecting and using are one act, as are sharing and letting others collect."""
    claims: set[tuple[object, ...]] = set()
    for one in practices:
        # What only a processor gets stays with the site.
        is_own = one.party == "first" or (one.performed and one.recipients == ("service_provider",))
        act = "sell" if one.action == "sell" else "use" if is_own else "share"
        data = None if one.data_type in _IN_GENERAL else one.data_type
        details = {*one.purposes, *one.recipients} - _GO_WITHOUT_SAYING
        # Every policy uses data of some kind.
        if data or act != "use" or not one.performed:
            details.add("")
        claims |= {(act, data, one.performed, one.aggregated, detail) for detail in details}
    return claims


def moves_in_substance(name: str, old: Parameter, new: Parameter) -> bool:
    """The data collected only restates the practices, and safeguards go by many names."""
    if name == "data_security":
        return bool(old.value) != bool(new.value)
    return name != "data_collection"

"""The summary above the text: icons, parameters and a label of data by purpose."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from policy_analysis.analysis import Analysis, Evidence
from policy_analysis.taxonomy import GENERIC_DATA_TYPES
from translations import Message, _, capitalised, joined, period, pgettext

CATEGORY_TITLES = {
    "first_party_collection": _("Collection and use"),
    "third_party_sharing": _("Sharing"),
    "user_choice": _("Your choices"),
    "user_access": _("Access and deletion"),
    "data_retention": _("Retention"),
    "data_security": _("Security"),
    "policy_change": _("Changes"),
    "do_not_track": _("Do Not Track"),
    "specific_audiences": _("Children and regions"),
}
_VALUES = {
    "pci_dss": pgettext("in a list", "PCI DSS"),
    "two_factor": pgettext("in a list", "two-factor sign-in"),
    "general": pgettext("in a list", "general measures"),
    "other_protocols": pgettext("in a list", "named measures"),
    "geographic": pgettext("in a list", "location"),
    "infrastructure": pgettext("in a list", "device"),
    "personal": pgettext("in a list", "personal details"),
    "media": pgettext("in a list", "media"),
    "preferences": pgettext("in a list", "preferences"),
    "sound": pgettext("in a list", "sound"),
    "finances": pgettext("in a list", "finances"),
    "sensitive": pgettext("in a list", "sensitive"),
    "not_stored": pgettext("in a list", "not stored"),
    "not_stated": pgettext("in a list", "not stated"),
    "stated": pgettext("in a list", "for a stated time"),
    "limited": pgettext("in a list", "as long as needed"),
    "indefinite": pgettext("in a list", "with no limit"),
}
# Of icons, parameters and data types.
_TITLES = {
    "expected_use": _("Use for advertising"),
    "expected_collection": _("Tracking by others"),
    "data_retention": _("Retention"),
    "data_collection": _("Collects"),
    "first_party_use": _("Keeps your data"),
    "retention_period": _("Keeps it at most"),
    "third_party_use": _("Discloses it to others"),
    "data_sale": _("Sells it"),
    "ai_training": _("Trains AI on it"),
    "data_security": _("Protects it by"),
    "user_control": _("Lets you edit or delete"),
    "data_deletion": _("Deletes it on request"),
    "policy_change": _("Tells you of changes"),
    "computer_information": _("Device"),
    "contact": _("Contact details"),
    "cookies_and_tracking_elements": _("Cookies"),
    "ip_address_and_device_ids": _("IP address, device IDs"),
    "social_media_data": _("Social media"),
    "user_online_activities": _("Activity"),
    "user_profile": _("Profile"),
    "demographic": _("Demographic"),
    "financial": _("Financial"),
    "health": _("Health"),
    "location": _("Location"),
    "personal_identifier": _("Personal identifier"),
    "survey_data": _("Survey data"),
    "generic_personal_information": _("Personal information"),
    "unspecified": _("Data"),
    "other": _("Other data"),
}
_PURPOSES = {
    pgettext("purpose", "Service"): ("basic_service_feature", "additional_service_feature"),
    pgettext("purpose", "Security, law"): ("service_operation_and_security", "legal_requirement"),
    pgettext("purpose", "Analytics"): ("analytics_research",),
    pgettext("purpose", "Tailoring"): ("personalization_customization",),
    pgettext("purpose", "Ads"): ("advertising", "marketing"),
}
_COLUMN = {purpose: column for column, purposes in _PURPOSES.items() for purpose in purposes}
_NO_PURPOSE = _("Not stated")
_ANY_DATA = _("Data in general")
USES = {
    # Translators: in a narrow table cell, of some kind of data.
    "used": _("used"),
    "shared": _("shared"),
    "sold": _("sold"),
}
_MILDEST_FIRST = tuple(USES)


@dataclass(frozen=True)
class Label:
    columns: Sequence[str]
    rows: dict[str, dict[str, tuple[str, int]]]  # data -> purpose -> the worst use, and where


def title(name: str) -> str:
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def in_reading_order(names: Collection[str]) -> list[str]:
    return [name for name in dict.fromkeys((*_TITLES, *names)) if name in names]


def describe(value: bool | str | tuple[str, ...] | None) -> str:
    """A parameter's value in words."""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    names = [value] if isinstance(value, str) else value or ["not_stated"]
    return capitalised(joined((_VALUES.get(name, name.replace("_", " ")) for name in names), ", "))


def longest_period(analysis: Analysis) -> tuple[Message, tuple[Evidence, ...]] | None:
    """For visitors' data, with its sentence."""
    kept = max(analysis.retention, key=lambda one: one.days or 0, default=None)
    if not (kept and kept.days):
        return None
    return _("The longest stated period is {period}", period=period(kept.days)), kept.evidence


def data_label(analysis: Analysis) -> Label:
    rows: dict[str, dict[str, tuple[str, int]]] = {}
    # The last to be written stays: the worst use, and of those the surest.
    uses = [
        (2 if practice.action == "sell" else int(practice.party == "third"), practice)
        for practice in analysis.practices
        if practice.performed
    ]
    for use, practice in sorted(uses, key=lambda pair: (pair[0], pair[1].probability)):
        generic = practice.data_type in GENERIC_DATA_TYPES
        row = rows.setdefault(_ANY_DATA if generic else title(practice.data_type), {})
        named = [_COLUMN[purpose] for purpose in practice.purposes if purpose in _COLUMN]
        for column in named or [_NO_PURPOSE]:
            row[column] = (_MILDEST_FIRST[use], practice.evidence[0].start)
    columns = [c for c in (*_PURPOSES, _NO_PURPOSE) if any(c in row for row in rows.values())]
    return Label(columns, dict(sorted(rows.items(), key=lambda row: (row[0] == _ANY_DATA, row[0]))))

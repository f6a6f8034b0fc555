"""A passage's OPP-115 categories and attributes, from its statements."""

from collections.abc import Iterator, Mapping

from policy_analysis.analysis import Statement
from policy_analysis.findings.segments import Passage
from policy_analysis.statements import LIKELY, ReadUnit
from policy_analysis.taxonomy import (
    CATEGORIES,
    FIRST_PARTY,
    OPP_DATA_TYPE,
    OPP_PURPOSE,
    THIRD_PARTY,
    Act,
)

# A label is a `category` or a `category/attribute/value`.
Labels = Mapping[str, float]

CATEGORY_OF_ACT: dict[Act, str] = {
    "collect": FIRST_PARTY,
    "use": FIRST_PARTY,
    "train": FIRST_PARTY,
    "share": THIRD_PARTY,
    "sell": THIRD_PARTY,
    "keep": "data_retention",
    "choice": "user_choice",
    "access": "user_access",
    "edit": "user_access",
    "delete": "user_access",
    "notify": "policy_change",
    "protect": "data_security",
}
# By a statement's act, period, recipient or qualifier.
_VALUES = {
    "access": "access_type/view",
    "edit": "access_type/edit_information",
    "delete": "access_type/delete_account_partial",
    "stated": "retention_period/stated_period",
    "limited": "retention_period/limited",
    "indefinite": "retention_period/indefinitely",
    "group": "third_party_entity/other_part_of_company_affiliate",
    "public": "third_party_entity/public",
    "anonymous": "identifiability/aggregated_or_anonymized",
    "consent": "choice_type/opt_in",
    "opt_in": "choice_type/opt_in",
    "opt_out": "choice_type/opt_out_link",
    "settings": "choice_type/first_party_privacy_controls",
    "browser": "choice_type/browser_device_privacy_controls",
    "sharing": "choice_scope/third_party_sharing_collection",
    "sale": "choice_scope/third_party_sharing_collection",
    "personal": "notification_type/personal_notice",
    "posted": "notification_type/general_notice_in_privacy_policy",
    "encryption": "security_measure/secure_data_transfer",
    "two_factor": "security_measure/secure_user_authentication",
}
_DENIED_VALUES = {"notify": "notification_type/no_notification", "delete": "access_type/none"}


def passage_labels(passage: Passage) -> Labels:
    """Those that apply, with their probabilities."""
    labels: dict[str, float] = {}
    for read in passage:
        found = [*_topic_labels(read)]
        found += [(label, one.probability) for one in read.statements for label in _labels(one)]
        for label, probability in found:
            labels[label] = max(labels.get(label, 0), round(probability, 2))
    for category in _side_remarks(passage, labels):
        labels = {label: p for label, p in labels.items() if label.split("/")[0] != category}
    return labels or {"other": LIKELY}


def _labels(statement: Statement) -> Iterator[str]:
    category = CATEGORY_OF_ACT[statement.act]
    if "do_not_track" in statement.qualifiers:
        yield "do_not_track"
        yield f"do_not_track/do_not_track_policy/{'honored' if statement.does else 'not_honored'}"
        return
    yield category
    for value in _values(statement):
        if value.partition("/")[0] in CATEGORIES[category]:
            yield f"{category}/{value}"


def _values(statement: Statement) -> Iterator[str]:
    yield f"does_does_not/{statement.stance}"
    for data_type in [OPP_DATA_TYPE[kind] for kind in statement.data] or ["unspecified"]:
        yield f"information_type/{data_type}"
    for purpose in [OPP_PURPOSE[name] for name in statement.purposes] or ["unspecified"]:
        yield f"purpose/{purpose}"
    if not statement.does:
        yield from filter(None, [_DENIED_VALUES.get(statement.act)])
        return
    words = (statement.act, statement.period, *statement.recipients, *statement.qualifiers)
    yield from (_VALUES[word] for word in words if word in _VALUES)
    if "on_site" not in statement.qualifiers:
        yield "action_third_party/receive_shared_with"
    else:
        way = "track" if "cookies" in statement.data else "collect"
        yield f"action_third_party/{way}_on_first_party_website_app"
    if {"group", "public"}.isdisjoint(statement.recipients):
        yield f"third_party_entity/{'' if statement.vendors else 'un'}named_third_party"
    if "encryption" not in statement.qualifiers:
        yield "security_measure/generic"


def _topic_labels(read: ReadUnit) -> Iterator[tuple[str, float]]:
    """What OPP-115 counts although it asserts nothing."""
    children = read.tag("@children")
    found = {
        "specific_audiences": max(children, read.tag("@region")),
        "specific_audiences/audience_type/children": children,
        "policy_change": read.mentions("notify"),
        "data_security": max(read.mentions("protect"), read.tag("#breach")),
        "do_not_track": read.tag("do_not_track"),
    }
    return ((label, chance) for label, chance in found.items() if chance >= LIKELY)


def _side_remarks(passage: Passage, labels: Labels) -> Iterator[str]:
    yield from ()

"""The rules of Polisis (Harkous et al. 2018) for icons, over experts' labels of segments."""

from collections.abc import Sequence

from policy_analysis.taxonomy import FIRST_PARTY, THIRD_PARTY

_CHOICES = tuple(
    f"/choice_type/{name}" for name in ("opt_in", "opt_out_link", "opt_out_via_contacting_company")
)
_TRACKING = [f"action_third_party/{way}_on_first_party_website_app" for way in ("track", "collect")]
_PERIOD = "data_retention/retention_period/"


def icon_colors(segments: Sequence[set[str]]) -> dict[str, str]:
    ads, location = "purpose/advertising", "information_type/location"
    tracked = [
        one
        for one in segments
        if _does(one, THIRD_PARTY, *_TRACKING)
        and _does(one, THIRD_PARTY, ads, "purpose/analytics_research")
    ]
    categories = (FIRST_PARTY, THIRD_PARTY, "user_choice")
    located = [one for one in segments if any(_does(one, c, location) for c in categories)]
    children = any("specific_audiences/audience_type/children" in one for one in segments)
    return {
        "expected_use": _by_choice([one for one in segments if _does(one, FIRST_PARTY, ads)]),
        "expected_collection": _by_choice(tracked),
        "precise_location": _by_choice(located),
        "data_retention": _retention([one for one in segments if "data_retention" in one]),
        "children": "green" if children else "red",
    }


def _does(labels: set[str], category: str, *values: str) -> bool:
    denies = f"{category}/does_does_not/does_not" in labels
    asserts = f"{category}/does_does_not/does" in labels or not denies
    return asserts and any(f"{category}/{value}" in labels for value in values)


def _by_choice(segments: Sequence[set[str]]) -> str:
    offered = all(any(label.endswith(_CHOICES) for label in one) for one in segments)
    return "green" if not segments else "yellow" if offered else "red"


def _retention(segments: Sequence[set[str]]) -> str:
    bounded = {f"{_PERIOD}stated_period", f"{_PERIOD}limited"}
    unbounded = any(f"{_PERIOD}indefinitely" in one or not bounded & one for one in segments)
    return "red" if not segments else "yellow" if unbounded else "green"

import pytest

from consent_service.errors import InvalidError
from consent_service.platforms import UsSignals, read_gpp, read_us_privacy
from tests.support.npm import run_module

MEANINGS = {
    "SaleOptOut": UsSignals(frozenset({"sale"})),
    "SharingOptOut": UsSignals(frozenset({"sharing"})),
    "TargetedAdvertisingOptOut": UsSignals(frozenset({"targeted_advertising"})),
    "Gpc": UsSignals(gpc=True),
}


def test_every_section_is_read_as_iabs_library_wrote_it():
    cases = run_module("gpp_strings.mjs", list(MEANINGS))
    assert {case["id"] for case in cases if case["on"]} == set(range(7, 28))
    for case in cases:
        for text in case["strings"]:
            assert read_gpp(text) == MEANINGS.get(case["on"], UsSignals()), case


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DBAA", (set(), False)),
        ("DBABTA~1YYN", ({"sale", "sharing"}, False)),
        ("DBABLA~HDABY.FkAB.Y", ({"sale", "sharing", "targeted_advertising"}, True)),
        ("DBABLA~HDABY.FoAB.Q", (set(), False)),
        ("DBABEYA~YBABY.AhVg.Q", ({"sale"}, False)),
    ],
)
def test_sections_that_the_library_does_not_write(text, expected):
    assert read_gpp(text) == expected


@pytest.mark.parametrize(
    ("text", "opted_out"), [("1YYN", True), ("1-y-", True), ("1YNY", False), ("1---", False)]
)
def test_us_privacy(text, opted_out):
    assert read_us_privacy(text) == ({"sale", "sharing"} if opted_out else set())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1YYN", "start with DB"),
        ("DBABLA", "lists 1 sections, not 0"),
        ("DBABLA~BVV", "cut short"),
        ("DBABLA~", "base 64"),
        ("DBABLA~JVVVAAAAAA", "Version 9 of section 7"),
        ("DBABAM~BVVV", "Sections after 27"),
        ("DBABTA~2YYN", "US Privacy"),
        ("DBAB" + "A" * 30_000, "cut short"),
    ],
    ids=range(8),
)
def test_a_string_that_may_hide_an_opt_out_is_refused(text, cause):
    with pytest.raises(InvalidError, match=f"gpp: .*{cause}"):
        read_gpp(text)

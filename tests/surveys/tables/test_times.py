from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from surveys.tables.times import AmbiguousDateError, date_order, parse_time

MOMENT = datetime(2024, 3, 21, 14, 30, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-21T14:30:00Z",
        "2024-03-21 14:30",
        "2024-03-21T16:30:00+02:00",
        "2024-03-21 14:30:00 UTC",
        "2024-03-21 15:30:00 +0100",
        "2024/03/21 4:30:00 PM GMT+2",
        "21/03/2024 14:30",
        "3/21/24 2:30 pm",
        "21.03.2024, 15:30 CET",
        "21 Mar 2024 14:30",
        "21-Mar-24 14:30",
        "March 21st, 2024 10:30 AM EDT",
        "Thu Mar 21 2024 15:30:00 GMT+0100 (Central European Standard Time)",
        "1711031400",
        "1711031400000",
        "20240321143000",
        "20240321T143000Z",
        "45372.6041666667",
        "2024-03-21 10:30:00 America/New_York",
        "2024-03-21T15:30:00+01:00[Europe/Paris]",
        "2024-03-21 15:30:00 +0100 CET",
        "2024-03-21 22:30 CST Asia/Shanghai",
        "Thu Mar 21 10:30:00 EDT 2024",
        "21/Mar/2024:14:30:00 +0000",
        "21-MAR-24 02:30:00 PM",
        "Donnerstag, 21. März 2024 um 15:30 Uhr MEZ",
        "jeu. 21 mars 2024 à 14h30",
        "21 de marzo de 2024, 2:30 p. m.",
        "2024. 3. 21 오후 11:30:00 GMT+9",
        "2024年3月21日(木) 午後2:30",
        "2024/3/21 下午2:30:00",
        "21/3/2024 2:30 μ.μ.",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text) == MOMENT


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "12",
        "31/02/2024",
        "2024-13-01",
        "1.71103E+12",
        "2024-03-21 14:30 local",
        "2024-03-21 2:30 nachts",
        "2024-03-21 14:30 AM",
        "2024-03-21 PM",
        "2024-03-21+02:00",
        "2024-03-21 14:30 (Tokyo)",
        "2024-03-21 14:30 ~",
        "2024-03-21 14:30 15:30",
    ],
)
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match="is not a time"):
        parse_time(text)


def test_a_date_that_reads_both_ways_needs_its_order():
    with pytest.raises(AmbiguousDateError):
        parse_time("03/04/2024")
    assert parse_time("03/04/2024", "day-first") == parse_time("2024-04-03")
    assert parse_time("03/04/2024", "month-first") == parse_time("2024-03-04")
    assert date_order(["03/04/2024", "25/04/2024"]) == "day-first"
    assert date_order(["03/04/2024", "2024-04-25"]) is None


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2024-03-21 15:30", "Europe/Berlin"),
        ("2024-03-21 10:30 AST", "America/Puerto_Rico"),
        ("2024-03-21 22:30 CST", "Asia/Shanghai"),
        ("2024-03-21 08:30 CST", "America/Chicago"),
        ("2024-03-21 22:30 PST", "Asia/Manila"),
        ("2024-03-21 14:30 UTC", "Asia/Tokyo"),
    ],
)
def test_the_given_zone_settles_a_time_that_names_none_or_abbreviates_it(text, zone):
    assert parse_time(text, zone=ZoneInfo(zone)) == MOMENT


@pytest.mark.parametrize(
    ("name", "zone"), [("CST", None), ("IST", ZoneInfo("Europe/Berlin")), ("Mars/Olympus", None)]
)
def test_a_zone_is_not_guessed(name, zone):
    with pytest.raises(ValueError, match=f"zone '{name}' is unknown or ambiguous"):
        parse_time(f"2024-03-21 10:30 {name}", zone=zone)

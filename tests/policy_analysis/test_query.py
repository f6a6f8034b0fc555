import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policy_analysis.analysis import Segment
from policy_analysis.findings.query import MAX_LENGTH, Query, QueryError


def segment(text, category="first_party_collection", **attributes):
    labels = {name: dict.fromkeys(values.split(), 0.9) for name, values in attributes.items()}
    return Segment(text, 0, len(text), None, {category: 0.9}, labels)


SEGMENTS = [
    segment("offers", information_type="location", purpose="marketing", does_does_not="does"),
    segment("link", information_type="location", purpose="marketing", choice_type="opt_out_link"),
    segment("Data Brokers", "third_party_sharing", information_type="contact financial"),
    segment("never", information_type="location", does_does_not="does_not"),
]


def found(source):
    return [match.text for match in Query(source).search(SEGMENTS)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("information_type=location AND purpose=marketing AND NOT choice_type=opt_out", ["offers"]),
        ('Information-Type = "Location" and choice_type != opt-out', ["offers"]),
        ("data_type=financial", ["Data Brokers"]),
        ("category=third_party OR purpose=marketing AND text=link", ["link", "Data Brokers"]),
        ("(category=third_party OR purpose=marketing) AND text=link", ["link"]),
        ("NOT purpose=marketing AND category=third_party_sharing", ["Data Brokers"]),
        ("text=“data broker”", ["Data Brokers"]),
        ("does_does_not=does", ["offers"]),
    ],
)
def test_matches(source, expected):
    assert found(source) == expected


def test_a_denial_matches_only_when_asked_for():
    assert found("information_type=location") == ["offers", "link"]
    assert found("information_type=location AND does_does_not=does_not") == ["never"]
    assert found("text=never") == ["never"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "column 1: expected a field"),
        ("purpos=marketing", "did you mean purpose?"),
        ("purpose=marketting", "column 9: unknown purpose 'marketting'; did you mean marketing?"),
        ("retention_period=x", "choose from indefinitely, limited"),
        ("purpose marketing", "expected '=' or '!='"),
        ("purpose= AND text=a", "expected a value of purpose, found 'AND'"),
        ("purpose=marketing text=a", "expected AND or OR"),
        ("(purpose=marketing", "found the end"),
        ('text="open', "expected a value of text"),
        ("(" * 500, "nested more than"),
        ("NOT " * 200, "nested more than"),
        ("x" * (MAX_LENGTH + 1), "at most"),
    ],
)
def test_errors_say_where_and_why(source, message):
    with pytest.raises(QueryError) as raised:
        Query(source)
    assert message in str(raised.value)


TERMS = st.sampled_from(["purpose=marketing", "data_type=location", "category=third", "text=o"])


@settings(derandomize=True, max_examples=30)
@given(TERMS, TERMS)
def test_de_morgan(a, b):
    assert found(f"NOT ({a} OR {b})") == found(f"NOT {a} AND NOT {b}")


@settings(derandomize=True, max_examples=100)
@given(st.lists(TERMS | st.sampled_from(["AND", "OR", "NOT", "(", ")", "=", '"']) | st.text()))
def test_any_input_is_read_or_refused(pieces):
    with contextlib.suppress(QueryError):
        assert set(found(" ".join(pieces))) <= {segment.text for segment in SEGMENTS}

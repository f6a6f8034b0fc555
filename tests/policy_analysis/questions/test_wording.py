import pytest
from policy_analysis.questions.wording import asks_for_opinion, respell

COUNTS = {"collect": 9, "location": 9, "sell": 9, "seal": 2, "fiber": 3}


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Do U  colect ur locaiton?", "do you collect your location?"),
        ("sel", "sell"),
        ("in the u.s.?", "in the u.s.?"),
        ("viber", "viber"),
        ("sill", "sill"),
    ],
)
def test_respell(typed, read):
    assert respell(typed, COUNTS, is_word={"sill"}.__contains__) == read


@pytest.mark.parametrize(
    ("question", "opinion"),
    [
        ("is my data safe?", True),
        ("how secure is this app", True),
        ("should i sign up", True),
        ("is my data stored on a secure server?", False),
        ("how is my data kept safe?", False),
    ],
)
def test_opinions(question, opinion):
    assert asks_for_opinion(question) == opinion

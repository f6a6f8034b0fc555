import pytest
from hypothesis import given
from hypothesis import strategies as st
from policy_analysis.segments import LONG_PASSAGE_WORDS, line_passage, split_passages
from policy_analysis.sentences import split_sentences


@pytest.fixture
def texts(markdown):
    def split(source):
        document = markdown(source)
        return [document.text[one.start : one.end] for one in split_passages(document)]

    return split


@pytest.mark.parametrize(
    "sentences",
    [
        ["We sell data.", "We keep it!", "Why?"],
        ["We follow the EU-U.S. Framework, e.g. Art. 6.", "Acme Inc. does too."],
        ["3.1. We keep data for 2.5 years at example.com.", "It is “safe.”", "Write to us."],
        ["Names, addresses, etc.", "We keep them."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = " ".join(sentences)
    assert [text[a:b] for a, b in split_sentences(text)] == sentences


@given(st.text(" .?!\n\tab1”;", max_size=60), st.sampled_from([1, 200]))
def test_sentences_hold_every_character_once(text, repeats):
    text *= repeats
    quotes = [sentence.quote for sentence in line_passage(text).sentences]
    assert all(quote.text == text[quote.start : quote.end] for quote in quotes)
    assert "".join("".join(quote.text for quote in quotes).split()) == "".join(text.split())


def test_short_items_join_their_introduction(texts):
    assert texts("We collect:\n\n- your name\n- your location\n\nWe keep it.") == [
        "We collect:\nyour name\nyour location",
        "We keep it.",
    ]


def test_a_long_item_stands_alone_with_its_introduction_and_heading(markdown):
    item = "couriers " + "who carry parcels " * 8
    _, passage = split_passages(markdown(f"## Sharing\n\nWe share data with:\n\n- {item}"))
    assert passage.heading.text == "Sharing"
    assert passage.sentences[0].quote.text == item.strip()
    assert passage.sentences[0].introduction.text == "We share data with:"


def test_a_long_paragraph_is_cut_where_the_topic_changes(texts):
    cookies = " ".join(["Cookies remember browser settings between visits to these pages."] * 11)
    children = " ".join(
        ["Children under thirteen need their parents' written approval first."] * 11
    )
    assert len(cookies.split()) * 2 > LONG_PASSAGE_WORDS
    assert texts(f"{cookies} {children}") == [cookies, children]

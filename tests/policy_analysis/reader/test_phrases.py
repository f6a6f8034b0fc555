import pytest

from policy_analysis.languages import language_of
from policy_analysis.reader.contacts import find_contacts
from policy_analysis.reader.phrases import emphasised, key_phrases, pull_quote
from tests.support.trailmate import document


def found(text):
    source = document(text)
    return {source.text[p.start : p.end] for p in key_phrases(source.text, source.blocks)}


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (
            "We check precise location data daily. Maps need precise location data to work. "
            "Nobody buys precise location data from us.",
            "precise location data",
        ),
        (
            "Мы храним персональные данные год. Вы удаляете персональные данные сами. "
            "Никто не купит персональные данные у нас.",
            "персональные данные",
        ),
        (
            "हम व्यक्तिगत जानकारी रखते हैं। आप व्यक्तिगत जानकारी हटा सकते हैं। "
            "कोई व्यक्तिगत जानकारी नहीं खरीदता।",
            "व्यक्तिगत जानकारी",
        ),
        ("我们收集个人信息用于服务。您可删除个人信息。没有人购买个人信息或记录。", "个人信息"),
    ],
)
def test_a_phrase_grows_by_whole_words_in_any_script(text, phrase):
    assert found(text) == {phrase}


def test_a_company_name_is_no_key_phrase():
    text = "Acme Widgets Inc. makes it. Write to Acme Widgets Inc. today. We are Acme Widgets Inc."
    assert found(text) == set()


def test_a_section_has_at_most_two():
    pairs = [f"{a}berry {a}wood" for a in "abcdefghijklmnopqrstuvwxyz"]
    uses = ("Take {}.", "Why {}?", "No {} now.")
    source = document(" ".join(use.format(pair) for pair in pairs for use in uses))
    phrases = key_phrases(source.text, source.blocks)
    assert len({phrase.words for phrase in phrases}) == 4  # 15% of 26
    assert len(emphasised(phrases, source.blocks)) == 2


def test_the_pull_quote_is_a_whole_sentence():
    source = document()
    start = source.text.index("Trailmate Inc. makes")
    quote = pull_quote(
        source.text,
        source.blocks,
        language_of("en"),
        key_phrases(source.text, source.blocks),
        [start],
    )
    assert quote.text == "Trailmate Inc. makes an app for planning and recording walks."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "(see https://a.example/x?y=1).",
            [("https://a.example/x?y=1", "https://a.example/x?y=1")],
        ),
        ("at www.a.example, or", [("www.a.example", "https://www.a.example")]),
        ("请联系dpo@a.example。", [("dpo@a.example", "mailto:dpo@a.example")]),
        ("call 1-800-555-0100.", [("1-800-555-0100", "tel:18005550100")]),
        ("+44 (0)20 7946 0000", [("+44 (0)20 7946 0000", "tel:+442079460000")]),
        ("at 12 Old Mill Road, York", [("12 Old Mill Road", None)]),
        ("javascript:alert(1), 2016/679, 2024-01-31, section 1798.100", []),
    ],
)
def test_contacts(text, expected):
    contacts = find_contacts(text, 0, len(text))
    assert [(text[one.start : one.end], one.link) for one in contacts] == expected

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from policy_analysis.analysis import Analysis
from policy_analysis.analyzer import Analyzer
from policy_analysis.document import Block, Document
from policy_analysis.extract import extract
from policy_analysis.extract.lines import tidy
from policy_analysis.reader import ReaderPage
from tests.support.trailmate import POLICY, SALE, document

LICENCE = """\
WIDGET LICENCE AGREEMENT

This agreement is between you and Widget Ltd. and governs your use of the
software. By installing the software you accept all of the terms below, so
read them with care before you do.

1. Grant

You may install the software on any computer that you own, and keep one copy
of it as a backup. We will not terminate this licence without notice.

1.1 Limits

You may not lend the software to anyone, or take it apart to see how it was
made, except where the law of your country says that you may.

Warranty

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND. IN NO EVENT
SHALL THE AUTHORS BE LIABLE FOR ANY DAMAGES THAT ARISE FROM THE USE OF IT.
"""


def parse(source, **options):
    return LexborHTMLParser(ReaderPage(source).html(**options))


def texts(tree, selector):
    return [node.text() for node in tree.css(selector)]


def target(tree, link):
    return tree.css_first(link.attributes["href"]).text()


@pytest.fixture(scope="module")
def analysis():
    return Analyzer(weights=None).analyze(document())


PIECES = st.text() | st.sampled_from(
    [
        "<script>x</script>",
        "</article>",
        "&amp;",
        "{{ 1 }}",
        '"',
        " | ",
        "a@b.org",
        "www.a.org/?a&b",
    ]
    + ["trail history ", "+44 20 7946 0000", "个人信息", "We sell data. "] * 2
)
LINES = st.tuples(
    st.lists(PIECES, min_size=1).map("".join).map(tidy).filter(bool),
    st.sampled_from(["heading", "paragraph", "list_item", "table_row"]),
    st.integers(1, 6),
)


@settings(max_examples=80)
@given(st.lists(LINES, min_size=1), st.integers(0, 60), st.integers(0, 200))
def test_the_body_is_the_source_character_for_character(lines, start, end):
    text, blocks = "", []
    for line, kind, level in lines:
        blocks.append(Block(kind, len(text), len(text) + len(line), level, ("<i>", '"')))
        text += line + "\n"
    source = Document("ok", text[:-1], "en", tuple(blocks), title=lines[0][0])
    tree = parse(source, marked=range(start, end))
    assert tree.css_first("article").text() == source.text
    assert not tree.css("script, i, img")


def test_the_summary_links_to_its_evidence(analysis):
    tree = parse(analysis)
    assert tree.css_first("article").text() == analysis.text
    assert len(tree.css(".icons li")) == 5
    sale = next(row for row in tree.css("dl div") if row.css_first("dt").text() == "Sells it")
    assert target(tree, sale.css_first("a")) == SALE
    assert target(tree, tree.css_first("td a.sold")) == SALE
    assert texts(tree, '[data-risk~="sold"]') == [SALE]
    assert "Health" not in texts(tree, "tbody th")  # the policy denies it


def test_a_stored_analysis_is_summarised_in_french_around_the_same_text():
    logs = "We delete server logs after 24 months."
    kept = f"We keep your personal data for as long as your account exists. {logs}"
    made = Analyzer(weights=None).analyze(document(f"# Privacy\n\n{SALE}\n\n{kept}"))
    stored = Analysis.from_data(made.to_data())
    english, french = parse(stored), parse(stored, language="fr")
    assert french.css_first("article").text() == stored.text
    for part in (".icons span + span", "dt", "dd", ".risks a", "thead th", "td a", "legend"):
        assert texts(french, part) and set(texts(french, part)).isdisjoint(texts(english, part))
    assert french.css_first("[data-risk]").attributes["data-risk"] in texts(french, ".risks a")
    (longest,) = (link for link in english.css("dd a") if "longest" in link.text())
    assert longest.text().endswith("2 years") and logs in target(english, longest)


def test_the_page_loads_nothing_and_asks_only_when_served(analysis):
    tree = parse(analysis)
    assert not tree.css("[src], script, form, link:not([href^=data])")
    assert parse(analysis, question_box=True).css("form input[name=question]")


def test_contacts_are_bold_and_linked(analysis):
    links = [link.attributes["href"] for link in parse(analysis).css("article strong a")]
    assert links == ["mailto:privacy@trailmate.example", "tel:+442079460000"]


def test_a_quote_is_marked(analysis):
    start = analysis.text.index(SALE)
    tree = parse(analysis, marked=range(start + 3, start + 7))
    assert texts(tree, "mark") == ["sell"]
    assert tree.css_first("#quote").parent.text() == SALE


def test_a_plain_text_licence():
    tree = parse(extract(LICENCE.encode(), "text/plain"))
    assert texts(tree, "nav a") == ["1. Grant", "1.1 Limits", "Warranty"]
    assert all(target(tree, link) == link.text() for link in tree.css("nav a"))
    assert tree.css_first(".lead").text().startswith("This agreement")
    assert texts(tree, ".risks a") == ["No warranty", "Liability is limited"]
    assert not tree.css(".icons, fieldset")


def test_the_contents_leave_out_a_boxs_label_and_silence_is_not_badged_as_good():
    boxes = "".join(f"## Part {n}\n\nText.\n\n## Good to know\n\nMore.\n\n" for n in range(3))
    assert texts(parse(document(boxes)), "nav a") == ["Part 1", "Part 2"]
    silent = Analyzer().analyze(document(POLICY.partition("## How")[0]))
    grades = {
        item.text().strip()[-10:]: item.css_first(".icon").attributes["aria-label"]
        for item in parse(silent).css(".icons li")
    }
    assert grades["none found"] == "Not stated"

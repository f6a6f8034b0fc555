"""Plain text, Markdown and PDF."""

import textwrap
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policy_analysis.diff import compare
from policy_analysis.extract import extract

LONG = (
    "We collect your name and your email address when you open an account, as Section 2 of the "
    "Terms of Sale describes. We keep them for as long as the account is open, and delete them "
    "within thirty days after you have closed it."
)
STRUCTURE = [
    ("heading", "PRIVACY POLICY"),
    ("heading", "1. What we collect"),
    ("paragraph", LONG),
    ("heading", "1.1 Partners"),
    ("paragraph", "We share your data with these partners:"),
    ("list_item", "Couriers"),
    ("list_item", f"Banks. {LONG}"),
    ("heading", "Your rights"),
    ("paragraph", "You can delete your data."),
]


def structure(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


@pytest.mark.parametrize(
    ("width", "gap"), [(60, "\n\n"), (78, "\r\n\r\n"), (72, "\n"), (999, "\n")]
)
def test_plain_text_reads_the_same_however_it_is_wrapped(width, gap):
    typed = [("* " if kind == "list_item" else "") + text for kind, text in STRUCTURE]
    content = gap.join(textwrap.fill(text, width) for text in typed)
    assert structure(extract(content.encode(), "text/plain")) == STRUCTURE


def test_markdown():
    marks = {"heading": "## ", "list_item": "- ", "paragraph": ""}
    content = "\n\n".join(marks[kind] + text for kind, text in STRUCTURE)
    content = content.replace("delete your", "[**delete**](https://shop.example) your")
    assert structure(extract(content.encode())) == STRUCTURE


def test_a_nul_in_markdown_is_dropped_as_in_plain_text():
    assert extract(b"We sell data.\0", "text/markdown").text == "We sell data."


@pytest.mark.parametrize("unit", ["![", "![a!!!!!!", "*a* ", "- a\n", "|a|b|\n"])
def test_markdown_that_is_all_markup_is_refused(unit):
    document = extract((unit * 100_000).encode(), "text/markdown")
    assert document.status == "error"
    assert "150,000 lines and marks" in document.reason


def test_a_pdf_reads_the_same_wherever_its_pages_break(page):
    tags = {"heading": "<h3>{}</h3>", "list_item": "<p>• {}</p>", "paragraph": "<p>{}</p>"}
    page.set_content("".join(tags[kind].format(text) for kind, text in STRUCTURE * 4))
    documents = [
        extract(
            page.pdf(
                format=paper,
                margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm"),
                display_header_footer=True,
            ),
            "text/html",
        )
        for paper in ("A5", "A6")
    ]
    assert structure(documents[0]) == STRUCTURE * 4
    assert not compare(*documents).changed


def test_a_small_pdf_that_unpacks_to_a_huge_page_is_refused():
    drawing = zlib.compress(b"BT /F 9 Tf (a) Tj ET\n" * 3_000_000, 1)
    pdf = b"""%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 99 99] /Contents 4 0 R>> endobj
4 0 obj <</Length %d /Filter /FlateDecode>> stream
%b
endstream endobj
trailer <</Root 1 0 R>>"""
    assert "more than 300 MB" in extract(pdf % (len(drawing), drawing)).reason


@given(
    st.text("ab A1.-*•#|<>/p\n\r\t\xad:隐。", max_size=80),
    st.sampled_from(["text/plain", "text/markdown", "text/html"]),
)
def test_blocks_are_the_lines_of_any_text(text, kind):
    document = extract(text.encode(), f"{kind}; charset=utf-8")
    assert [line for _, line in structure(document)] == document.text.splitlines()

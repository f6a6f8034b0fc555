"""Turn an HTML, PDF, Markdown or text file into a `Document`."""

import re

from policy_analysis.document import MAX_BYTES, Document
from policy_analysis.extract.html import read_html, read_markdown
from policy_analysis.extract.language import language_of
from policy_analysis.extract.lines import Line, UnreadableError, check_length, join_lines
from policy_analysis.extract.plain import read_plain
from policy_analysis.extract.tree import decode
from policy_analysis.extract.verdict import NEEDS_JAVASCRIPT, NO_TEXT, why_not_a_policy

# Raise it when the same bytes give another text, so that stored snapshots are read again.
VERSION = 2

_HTML_START = re.compile(rb"\W*<(?:!doctype html|html|head|body|div|p|h[1-6])\b", re.IGNORECASE)
_MARKUP = re.compile(rb"<(?:html|body|p|div|h[1-6]|li|br|script)[\s/>]", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_OPENING = 8192


def extract(
    content: bytes, media_type: str | None = None, *, selector: str | None = None
) -> Document:
    """Read `content`; what cannot be read gives the status "error", never an exception.

    `media_type` is a Content-Type value, with its charset if known. `selector` is a CSS selector
    for the part of an HTML page that holds the policy.
    """
    try:
        lines, title = _read(content, media_type, selector)
        text, blocks = join_lines(lines)
        check_length(len(text))
    except UnreadableError as error:
        return Document("error", reason=str(error))
    language = language_of(text)
    reason = why_not_a_policy(lines, title, language)
    if reason == NO_TEXT and b"<script" in content:
        reason = NEEDS_JAVASCRIPT
    title = next((line.text for line in lines[:3] if line.kind == "heading"), title)
    return Document("not_a_policy" if reason else "ok", text, language, blocks, title, reason)


def is_html(content: bytes, media_type: str | None) -> bool:
    kind = _kind(media_type)
    if kind == "text/markdown" or _is_pdf(content):
        return False
    if kind == "text/plain":
        return _HTML_START.match(content, 0, _OPENING) is not None
    return "html" in kind or _MARKUP.search(content, 0, _OPENING) is not None


def _read(
    content: bytes, media_type: str | None, selector: str | None
) -> tuple[list[Line], str | None]:
    if len(content) > MAX_BYTES:
        raise UnreadableError(f"the document is larger than {MAX_BYTES >> 20} MB")
    if _is_pdf(content):
        from policy_analysis.extract.pdf_process import read_pdf_within_limits

        return read_pdf_within_limits(content), None
    text = decode(content, media_type)
    if is_html(content, media_type):
        return read_html(text, selector)
    if text.count("\0") > 2:
        raise UnreadableError("not an HTML, PDF, Markdown or text file")
    check_length(len(text))
    if _kind(media_type) == "text/markdown" or _MARKDOWN_HEADING.search(text):
        return read_markdown(text), None
    return read_plain(text), None


def _is_pdf(content: bytes) -> bool:
    """Servers often mislabel PDFs, and label their error pages as PDFs: the bytes decide."""
    before, found, _ = content[:1024].partition(b"%PDF-")
    return bool(found) and not _MARKUP.search(before)


def _kind(media_type: str | None) -> str:
    return (media_type or "").partition(";")[0].strip().lower()

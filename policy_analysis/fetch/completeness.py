"""Whether a download is only the start of a document that we have had whole.

HTTP does not always tell: a reply may state no length, and a server that fails half-way through
a page may state the length of what it got out.
"""

import re

_END = re.compile(rb"</(?:html|body)\s*>|%%EOF", re.IGNORECASE)
_TAIL = 4096


def is_cut_short(content: bytes, text: str, whole: bytes, whole_text: str) -> bool:
    """Each document comes with its extracted text. One that has lost no text is never cut."""
    if whole_text.rpartition("\n")[2] in text:
        return False
    if _END.search(whole[-_TAIL:]):
        return not _END.search(content)
    if not whole.startswith(content):
        return False
    # With no mark of its end, what was taken off on purpose is whole elements, lines or sentences.
    lost = whole[len(content) :]
    closes_more = lost.count(b"</") * 2 > lost.count(b"<")
    return closes_more or not (content.endswith((b"\n", b">", b".")) or lost[:1] in b"\r\n")

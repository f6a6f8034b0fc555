"""Splits text into sentences."""

import re
from collections.abc import Iterator

from policy_analysis.languages import Language

_BOUNDARY = re.compile(r"""[.!?](?: ?["'”“’»)\]]){0,3}(?= +["'“„‘(\[]?(?:« ?)?([^\W_]))|\n""")
_LAST_WORD = re.compile(r"[^\W_]+\Z")
_NUMBERING = re.compile(r"\s*(?:\d+(?:\.\d+)*|[ivx]+|[a-z]{1,2})", re.IGNORECASE)


def split_sentences(
    text: str, language: Language, start: int = 0, end: int | None = None
) -> Iterator[tuple[int, int]]:
    """The offsets of each sentence in `text[start:end]`. A line break ends one."""
    end = len(text) if end is None else end
    cuts = [start]
    for boundary in _BOUNDARY.finditer(text, start, end):
        if boundary[0][0] != "." or _ends_sentence(boundary, cuts[-1], language):
            cuts.append(boundary.end())
    for left, right in zip(cuts, [*cuts[1:], end], strict=True):
        if sentence := text[left:right].strip():
            first = text.index(sentence[0], left)
            yield first, first + len(sentence)


def _ends_sentence(stop: re.Match[str], start: int, language: Language) -> bool:
    text, at = stop.string, stop.start()
    if stop[1].islower() or _NUMBERING.fullmatch(text, start, at):
        return False
    word = _LAST_WORD.search(text, max(start, at - 12), at)
    if not word:
        return True
    if word[0].isdigit():
        return not (language.ordinals_take_a_stop and len(word[0]) <= 2)
    return len(word[0]) > 1 and word[0].lower() not in language.abbreviations

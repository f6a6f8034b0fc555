"""Groups units into the passages that are given OPP-115's labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from policy_analysis.statements import ReadUnit

SHORT_ITEM_WORDS = 20
LONG_PASSAGE_WORDS = 160
_SHORTEST_PART_WORDS = 40

Passage = Sequence[ReadUnit]


def split_passages(units: Sequence[ReadUnit]) -> list[Passage]:
    return [part for passage in _by_structure(units) for part in _by_topic(passage)]


def _by_structure(units: Sequence[ReadUnit]) -> Iterator[Passage]:
    """A paragraph each, with the short items that follow it."""
    gathered: list[ReadUnit] = []
    takes_items = False
    for _, block in groupby(units, lambda read: read.unit.block):
        reads = list(block)
        kind = reads[0].unit.kind
        short_item = kind == "item" and sum(map(_words, reads)) <= SHORT_ITEM_WORDS
        if gathered and not (short_item and takes_items):
            yield gathered
            gathered = []
        # "We never sell your data" is a promise wherever it stands.
        if kind != "heading" or any(read.statements for read in reads):
            gathered += reads
        takes_items = short_item or kind == "sentence"
    if gathered:
        yield gathered


def _by_topic(passage: Passage) -> Iterator[Passage]:
    """Cuts long prose at the sentence breaks whose two sides share the fewest words."""
    sizes = list(map(_words, passage))
    stems = [set(re.findall(r"\b\w{5}", read.unit.text.lower())) for read in passage]

    def cohesion(cut: int) -> float:
        left, right = set().union(*stems[max(0, cut - 2) : cut]), set().union(*stems[cut : cut + 2])
        return len(left & right) / (1 + len(left | right))

    start, remaining = 0, sum(sizes)
    while remaining > LONG_PASSAGE_WORDS:
        cuts: list[int] = []
        words = 0
        for cut in range(start + 1, len(passage)):
            words += sizes[cut - 1]
            if cuts and words > LONG_PASSAGE_WORDS:
                break
            is_prose = passage[cut].unit.kind == "sentence"
            if is_prose and min(words, remaining - words) >= _SHORTEST_PART_WORDS:
                cuts.append(cut)
        if not cuts:
            break
        cut = min(cuts, key=cohesion)
        yield passage[start:cut]
        start, remaining = cut, remaining - sum(sizes[start:cut])
    yield passage[start:]


def _words(read: ReadUnit) -> int:
    return len(read.unit.text.split())

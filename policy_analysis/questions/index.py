"""Everything about one policy that answering needs, worked out once."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from policy_analysis.analysis import Analysis, Evidence, Statement
from policy_analysis.document import Document
from policy_analysis.network.runtime import Array, Network
from policy_analysis.network.words import WordIndex
from policy_analysis.questions.reply import QuestionError
from policy_analysis.statements import ReadUnit, read_units
from policy_analysis.units import Unit, split_sections

MAX_WORDS = 120  # of an answer
MAX_SENTENCES = 8000
FORMAT = 2  # of the stored bytes


@dataclass(frozen=True, eq=False)
class PolicyIndex:
    """Each array has a row for each unit, or for each part of one that is too long to quote."""

    spans: NDArray[np.int32]  # start and end in `text`
    headings: NDArray[np.bool_]  # also a table's header row
    items: NDArray[np.bool_]  # also table rows
    vectors: Array
    slots: Array
    tags: Array
    text: str = field(kw_only=True)
    statements: tuple[Statement, ...] = field(kw_only=True)
    network: Network = field(kw_only=True)

    @classmethod
    def build(
        cls, document: Document | Analysis, network: Network, cache: dict[str, bytes] | None = None
    ) -> "PolicyIndex":
        if not 0 < sum(len(one.units) for one in split_sections(document)) <= MAX_SENTENCES:
            raise QuestionError(f"only a policy of 1 to {MAX_SENTENCES:,} sentences can be asked")
        units = read_units(document, network, cache)
        parts = [(span, read) for read in units for span in _within_limit(document.text, read.unit)]
        reads = [read for _, read in parts]
        return cls(
            np.array([span for span, _ in parts], np.int32),
            np.array([_is_heading(read) for read in reads]),
            np.array([read.unit.kind in ("item", "row") for read in reads]),
            _rounded([read.vector for read in reads]),
            _rounded([read.slots for read in reads]),
            _rounded([read.tags for read in reads]),
            text=document.text,
            statements=tuple(statement for read in units for statement in read.statements),
            network=network,
        )

    def to_bytes(self) -> bytes:
        """All but the text."""
        arrays = {name: _halved(array) for name, array in self._arrays().items()}
        statements = np.frombuffer(orjson.dumps(self.statements), np.uint8)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, statements=statements, allow_pickle=False, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, text: str, content: bytes, network: Network) -> "PolicyIndex":
        arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
        statements = tuple(map(Statement.from_data, orjson.loads(arrays.pop("statements").data)))
        arrays |= {name: arrays[name].astype(np.float32) for name in ("vectors", "slots", "tags")}
        return cls(**arrays, text=text, statements=statements, network=network)

    def __len__(self) -> int:
        return len(self.spans)

    def without(self, removed: NDArray[np.bool_]) -> "PolicyIndex":
        """The same policy with some rows left out, to train and to measure abstention."""
        return replace(self, **{name: array[~removed] for name, array in self._arrays().items()})

    def quote(self, rows: range) -> Evidence:
        start, end = int(self.spans[rows[0], 0]), int(self.spans[rows[-1], 1])
        return Evidence(self.text[start:end], start, end)

    def heading_above(self, row: int) -> str | None:
        above = np.flatnonzero((self.headings & ~self.items)[: row + 1])
        return self.sentences[above[-1]] if len(above) else None

    @cached_property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans.tolist()]

    @cached_property
    def word_spans(self) -> NDArray[np.intp]:
        """`spans` counted in words, with those between the units."""
        starts = [word.start() for word in re.finditer(r"\S+", self.text)]
        return np.searchsorted(starts, self.spans)

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        return self.word_spans[:, 1] - self.word_spans[:, 0]

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.sentences, self.network)

    def _arrays(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self) if not one.kw_only}


def _rounded(rows: list[Array]) -> Array:
    """As they are stored, so that a stored index answers alike."""
    return np.array(rows, np.float16).astype(np.float32)


def _halved(array: NDArray) -> NDArray:
    return array.astype(np.float16) if array.dtype == np.float32 else array


def _is_heading(read: ReadUnit) -> bool:
    is_title = read.unit.kind == "heading" or read.unit.text in read.section.table_headers
    return is_title and not read.statements


def _within_limit(text: str, unit: Unit) -> Iterator[tuple[int, int]]:
    """A unit too long for an answer is cut after a semicolon or, failing that, a comma."""
    words = list(re.compile(r"\S+").finditer(text, unit.start, unit.end))
    first = 0
    while len(words) - first > MAX_WORDS:
        last = max(
            range(first + MAX_WORDS // 3, first + MAX_WORDS),
            key=lambda n: (",;".find(words[n][0][-1]), n),
        )
        yield words[first].start(), words[last].end()
        first = last + 1
    yield words[first].start(), unit.end

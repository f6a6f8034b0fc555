"""Cuts a document into units: sentences, list items, table rows and headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from policy_analysis.analysis import Analysis, Evidence
from policy_analysis.document import CELL_SEPARATOR, Block, Document
from policy_analysis.languages import Language, language_of
from policy_analysis.units.sentences import split_sentences

Kind = Literal["heading", "sentence", "item", "row"]

_LONGEST_ROW = 900  # characters; a longer one is read sentence by sentence
_PIECE = re.compile(
    r"\S.{0,700}(?:\Z|;(?= ))|\S.{0,700}(?:,(?= ))|\S.{0,700}(?= )|\S.{0,700}", re.S
)
_LETTER = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Unit:
    text: str
    start: int
    end: int
    kind: Kind
    block: int  # units of one paragraph, item or row share it
    introduction: "Unit | None" = None  # the sentence that leads on to this item or row
    columns: tuple[str, ...] = ()

    @property
    def quote(self) -> Evidence:
        return Evidence(self.text, self.start, self.end)


@dataclass(frozen=True)
class Section:
    """The units from one heading, which is the first of them, to the next."""

    units: tuple[Unit, ...]
    parent: Unit | None = None  # the heading above its own

    @cached_property
    def table_headers(self) -> frozenset[str]:
        """The text of each row that only names its table's columns."""
        return frozenset(CELL_SEPARATOR.join(unit.columns) for unit in self.units)

    @property
    def heading(self) -> Unit | None:
        return self.units[0] if self.units[0].kind == "heading" else None


def split_sections(document: Document | Analysis) -> list[Section]:
    text, language = document.text, language_of(document.language)
    blocks = [
        block
        for block in document.blocks
        if not block.navigation and _LETTER.search(text, block.start, block.end)
    ]
    depths = _depths(text, blocks)
    sections: list[tuple[list[Unit], Unit | None]] = []
    headings: dict[int, Unit] = {}  # by level
    introductions: dict[int, Unit] = {}  # by depth
    for index, (block, depth) in enumerate(zip(blocks, depths, strict=True)):
        introductions = {level: unit for level, unit in introductions.items() if level < depth}
        introduction = introductions[max(introductions)] if introductions else None
        kind = _kind(block, depth)
        units = [
            Unit(text[start:end], start, end, kind, index, introduction, block.columns)
            for start, end in _spans(text, block, language)
        ]
        if kind == "heading":
            headings = {level: unit for level, unit in headings.items() if level < block.level}
            sections.append(([], headings[max(headings)] if headings else None))
            headings[block.level] = units[0]
        else:
            introductions[depth] = units[-1]
        if not sections:
            sections.append(([], None))
        sections[-1][0].extend(units)
    return [Section(tuple(units), parent) for units, parent in sections]


def _spans(text: str, block: Block, language: Language) -> Iterator[tuple[int, int]]:
    if block.kind in ("heading", "table_row") and block.end - block.start <= _LONGEST_ROW:
        yield block.start, block.end
        return
    for start, end in split_sentences(text, language, block.start, block.end):
        # A run-on sentence is read in pieces, which keeps quotes short and the work linear.
        yield from (piece.span() for piece in _PIECE.finditer(text, start, end))


def _kind(block: Block, depth: int) -> Kind:
    if block.kind == "heading":
        return "heading"
    return "row" if block.kind == "table_row" else "item" if depth else "sentence"


def _depths(text: str, blocks: Sequence[Block]) -> list[int]:
    """How deep in a list each block is. Fragments after a colon are a list without bullets."""
    depths = []
    after_colon = False
    for block in blocks:
        line = text[block.start : block.end].strip()
        fragment = line[0].islower() or line[0] in "-–•" or line[-1] not in ".!?:"
        unmarked = after_colon and block.kind == "paragraph" and fragment
        marked = block.kind in ("list_item", "table_row")
        depths.append(max(block.level, 1) if marked else int(unmarked))
        after_colon = unmarked or (not marked and line.endswith(":"))
    return depths

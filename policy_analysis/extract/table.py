"""A table's cells in their columns, whichever of them span rows or columns."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

_WIDEST_SPAN = 50
_LONGEST_ANSWER = 40


@dataclass
class Table:
    columns: tuple[str, ...] = ()  # their headers
    in_header: bool = False  # no row of data has come yet
    # By column: the text of a cell from a row above, and the rows that it has yet to cover.
    _spanning: dict[int, tuple[str, int]] = field(default_factory=dict)

    def place(self, cells: list[tuple[LexborNode, str]]) -> tuple[str, ...]:
        """The next row's text for each column. Rows repeat what spans them, to read alone."""
        above = self._spanning
        self._spanning = {at: (text, rows - 1) for at, (text, rows) in above.items() if rows > 1}
        texts: list[str] = []
        for cell, text in cells:
            rows = _span(cell, "rowspan") or 2**16  # 0 means all
            for part in range(min(_span(cell, "colspan") or 1, _WIDEST_SPAN)):
                while len(texts) in above:
                    texts.append(above[len(texts)][0])
                # An answer or a header holds for each column, but a passage is said once.
                own = "" if part and len(text) > _LONGEST_ANSWER else text
                if rows > 1:
                    self._spanning[len(texts)] = own, rows - 1
                texts.append(own)
        texts += [above.get(at, ("", 0))[0] for at in range(len(texts), max(above, default=-1) + 1)]
        return tuple(texts)

    def end_row_group(self) -> None:
        self._spanning = {}

    def add_header(self, texts: tuple[str, ...]) -> None:
        """A second row of headers divides those of the first."""
        if len(texts) == len(self.columns):
            pairs = zip(self.columns, texts, strict=True)
            texts = tuple(": ".join(dict.fromkeys(filter(None, pair))) for pair in pairs)
        self.columns = texts


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attrs.get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1

"""How to read a file, and what came of reading it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from zoneinfo import ZoneInfo

from surveys.tables import TableError
from surveys.tables.errors import quoted
from surveys.tables.times import DateOrder

LISTED_REJECTIONS = 1000


@dataclass(frozen=True)
class Options:
    """What a file cannot say for itself."""

    # A wanted name, such as "subject" or an item's id, to a column's name or "#3" for the third.
    # An empty column stops a name from being matched.
    columns: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None
    timezone: tzinfo | None = None
    # A time by which the file had been written, so that no record in it can be later. Default: now.
    written_by: float | None = None

    @classmethod
    def parse(
        cls, mapping: Iterable[str], dates: DateOrder | None = None, timezone: str | None = None
    ) -> "Options":
        """From `NAME=COLUMN` pairs and a zone's name. Raises ValueError."""
        columns = {}
        for pair in mapping:
            name, equals, column = pair.partition("=")
            if not equals:
                raise ValueError(f"write the mapping {quoted(pair)} as NAME=COLUMN")
            columns[name.strip()] = column.strip()
        try:
            return cls(columns, dates, ZoneInfo(timezone) if timezone else None)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{quoted(timezone)} is not a time zone like Europe/Berlin") from None


@dataclass(frozen=True)
class Rejection:
    row: int | None
    column: str | None
    cause: str


@dataclass
class Report:
    """Filled in as the file is read."""

    layout: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # wanted name to the column used
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    imported: int = 0
    rejected: list[Rejection] = field(default_factory=list)
    rejected_count: int = 0

    def reject(self, error: TableError) -> None:
        self.rejected_count += 1
        if len(self.rejected) < LISTED_REJECTIONS:
            self.rejected.append(Rejection(error.row, error.column, error.cause))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

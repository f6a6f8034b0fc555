"""The columns of a consent log."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from surveys.imports.headings import Heading
from surveys.imports.mapping import count_mapped, mapped_columns
from surveys.imports.own_log import EXTRA_COLUMNS, is_own_log
from surveys.imports.report import Options, Report
from surveys.tables import Table, TableError
from surveys.tables.columns import SUBJECT_NAMES, Columns, listing
from surveys.tables.errors import quoted
from surveys.tables.values import clean, loose_names, name_key
from surveys.tables.writer import as_written

_FIELDS = {
    "subject": (*SUBJECT_NAMES, "user", "person", "visitor", "customer", "uid", "data subject id"),
    "time": (
        *("decided at", "at", "timestamp", "date time", "consented at", "consent date"),
        *("consent time", "updated at", "recorded at", "created at", "date", "time", "when", "ts"),
    ),
    "setting": (
        *("setting", "setting id", "purpose id", "purpose", "purpose name", "consent type"),
        *("category", "cookie category"),
    ),
    "decision": (
        *("decision", "choice", "consent", "consent status", "consent given", "consented"),
        *("granted", "allowed", "accepted", "status", "state", "value", "action", "answer"),
    ),
    "site": ("site", "site id"),
    "advice_shown": ("advice shown",),
    "child": ("child", "is child"),
}
_KNOWN = Columns(_FIELDS)
_AFFIX = re.compile(r"^(consents?|allow)[\W_]+|[\W_]{1,3}(consent|allowed|cookies)$", re.IGNORECASE)
_CLOCK = re.compile(r"\d\d?:\d\d")
_LOOKS_DATED = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?(\D|$)|\d\d?[-/.]\d\d?[-/.]\d{4}")


class Settings:
    """A site's settings, found by id or by wording."""

    def __init__(self, purposes: Mapping[str, str]) -> None:
        self.ids = list(purposes)
        by_wording = loose_names((wording, id) for id, wording in purposes.items())
        self._names = by_wording | loose_names((id, id) for id in purposes)

    def find(self, text: str) -> str | None:
        exact, text = as_written(text), clean(text)
        keys = (exact, text, name_key(text), name_key(_AFFIX.sub("", text)))
        return next((self._names[key] for key in keys if key in self._names), None)

    def require(self, text: str) -> str:
        if setting := self.find(text):
            return setting
        if not text.strip():
            raise ValueError("the setting is missing")
        raise ValueError(f"{quoted(clean(text))} is not the id or purpose of one of the settings")


@dataclass(frozen=True)
class LogColumns:
    fields: dict[str, int]
    settings: dict[str, int]  # empty in a long log
    clock: int | None  # the time of day, where it stands apart from the date


def count_known(cells: Sequence[str], settings: Settings, options: Options) -> int:
    named = len(set(map(settings.find, cells)) - {None})
    return _KNOWN.count(cells) + named + count_mapped(options.columns, cells)


def log_columns(table: Table, settings: Settings, options: Options, report: Report) -> LogColumns:
    header = table.header
    mapped = mapped_columns(options.columns, [*_FIELDS, *settings.ids], list(map(Heading, header)))
    given = {name: index for name, index in mapped.items() if index is not None}
    free = Columns({name: names for name, names in _FIELDS.items() if name not in mapped})
    fields = {name: at for name, at in free.find(table).items() if at not in given.values()}
    fields |= {name: index for name, index in given.items() if name in _FIELDS}
    if "subject" not in fields:
        raise TableError(f"no column for the subject; map subject=COLUMN; {listing(header)}")
    wide = {}
    if not {"setting", "decision"} <= fields.keys():
        fields = {name: at for name, at in fields.items() if name not in ("setting", "decision")}
        wide = _setting_columns(table, settings, mapped, {*fields.values(), *given.values()})
        wide |= {name: index for name, index in given.items() if name not in _FIELDS}
        if not wide:
            raise TableError(
                "no columns for setting and decision, and none named after a setting; "
                f"map them as NAME=COLUMN; {listing(header)}"
            )
    if is_own_log(header):
        fields |= {name: header.index(name) for name in EXTRA_COLUMNS if name in header}
    clock = _clock_column(table, fields.get("time"))
    used = {*fields.values(), *wide.values(), clock}
    if "time" not in fields:
        if "time" not in mapped:
            _refuse_unmapped_times(table, used)
        report.note("The log has no times: its decisions count as older than any dated one.")
    report.layout = "wide" if wide else "long"
    report.columns = {name: header[index] for name, index in (fields | wide).items()}
    report.ignored = [name for index, name in enumerate(header) if name and index not in used]
    return LogColumns(fields, wide, clock)


def _setting_columns(
    table: Table, settings: Settings, mapped: Mapping[str, int | None], taken: set[int]
) -> dict[str, int]:
    found: dict[str, int] = {}
    for index, name in enumerate(table.header):
        setting = None if index in taken else settings.find(name)
        if setting and setting not in mapped and found.setdefault(setting, index) != index:
            cause = f"a second column for {setting}; choose with the mapping {setting}=COLUMN"
            raise TableError(cause, table.header_row, name)
    return found


def _clock_column(table: Table, date: int | None) -> int | None:
    for index, name in enumerate(table.header):
        if date not in (None, index) and name_key(name) == "time":
            return index if _CLOCK.match(next(table.column(index), "")) else None
    return None


def _refuse_unmapped_times(table: Table, used: set[int | None]) -> None:
    """Reading a dated log as undated would let an old decision beat a newer one."""
    for _, cells in table.peek(5):
        for index, (name, cell) in enumerate(zip(table.header, cells, strict=False)):
            if index not in used and (_LOOKS_DATED.match(cell) or re.search("(?i)time|date", name)):
                cause = "is this the time of each decision? Map time=COLUMN, or time= for none"
                raise TableError(cause, column=name)

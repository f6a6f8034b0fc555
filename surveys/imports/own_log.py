"""The log that we export ourselves, which has to come back exactly as it left."""

from collections.abc import Callable, Sequence

from surveys.imports.cells import Meanings
from surveys.tables.errors import quoted
from surveys.tables.verdicts import parse_decision

EXPORT_COLUMNS = (
    *("subject", "site", "setting", "decision", "at"),
    *("advice_shown", "policy_revision", "independent"),
)
EXTRA_COLUMNS = EXPORT_COLUMNS[-2:]
# The revision that the person saw, if there was a policy, and whether the choice was their own.
Extras = tuple[int | None, bool | None]


def is_own_log(header: Sequence[str]) -> bool:
    return {"subject", "setting", "decision", "at", "policy_revision"} <= set(header)


def extras_reader(header: Sequence[str]) -> Callable[[list[str]], Extras]:
    revisions, flags = map(Meanings, EXTRA_COLUMNS, (_revision, parse_decision))
    revision = header.index("policy_revision")
    if "independent" not in header:
        return lambda cells: (revisions[cells[revision]], None)
    independent = header.index("independent")
    return lambda cells: (revisions[cells[revision]], flags[cells[independent]])


def _revision(cell: str) -> int | None:
    text = cell.strip().removesuffix(".0")  # as pandas writes a column that has blanks
    if text and not (text.isdecimal() and len(text) < 10):
        raise ValueError(f"{quoted(cell)} is not the number of a revision")
    return int(text) if text else None

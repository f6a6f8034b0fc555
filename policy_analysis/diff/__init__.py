"""What changed between two versions of a policy, and whether it matters."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from policy_analysis.analysis import Analysis, Evidence, Parameter, Practice, Retention
from policy_analysis.diff.cosmetic import is_cosmetic
from policy_analysis.diff.substance import moves_in_substance, substance
from policy_analysis.diff.words import Edit, word_edits
from policy_analysis.document import Document

Statement = TypeVar("Statement", Practice, Retention)


@dataclass(frozen=True)
class Moved(Generic[Statement]):
    """Statements that say something which the other version says nowhere."""

    added: tuple[Statement, ...] = ()
    removed: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class ParameterChange:
    old: Parameter
    new: Parameter


@dataclass(frozen=True)
class Diff:
    changed: bool
    material: bool | None  # None where the wording changed in a text that is not analysed
    edits: tuple[Edit, ...] = ()
    practices: Moved[Practice] = field(default_factory=Moved)
    retention: Moved[Retention] = field(default_factory=Moved)
    parameters: dict[str, ParameterChange] = field(default_factory=dict)


def compare(old: Document | Analysis, new: Document | Analysis) -> Diff:
    """Documents give the edits; analyses also give the practices and parameters that moved."""
    edits = tuple(word_edits(old.text, old.blocks, new.text, new.blocks))
    reworded = [edit for edit in edits if not is_cosmetic(edit, old.text, new.text)]
    if not reworded:
        return Diff(bool(edits), False, edits)
    if not (isinstance(old, Analysis) and isinstance(new, Analysis)) or not (
        old.status == new.status == "ok"
    ):
        return Diff(True, None, edits)
    # A model's verdict on an untouched sentence can tip with its neighbours: that is no change.
    before = _Spans((edit.old_start, edit.old_end) for edit in reworded)
    after = _Spans((edit.new_start, edit.new_end) for edit in reworded)
    practices = Moved(
        _novel(new.practices, old.practices, after), _novel(old.practices, new.practices, before)
    )
    retention = Moved(
        _novel(new.retention, old.retention, after), _novel(old.retention, new.retention, before)
    )
    parameters = {
        name: ParameterChange(was, now)
        for name, now in new.parameters.items()
        if (was := old.parameters.get(name))
        and _value(was) != _value(now)
        and (before.touch(was.evidence) or after.touch(now.evidence))
    }
    # A practice that goes unseen in a sentence put another way has not been given up.
    deleted = _Spans((edit.old_start, edit.old_end) for edit in reworded if not edit.new.strip())
    given_up = [
        one for one in practices.removed if not one.performed or deleted.touch(one.evidence)
    ]
    material = bool(
        substance(practices.added) - substance(old.practices)
        or substance(given_up) - substance(new.practices)
        or retention != Moved()
        or any(moves_in_substance(name, one.old, one.new) for name, one in parameters.items())
    )
    return Diff(True, material, edits, practices, retention, parameters)


class _Spans:
    """The edited parts of one text, in order."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._starts, self._ends = tuple(zip(*spans, strict=True)) or ((), ())

    def touch(self, quotes: Iterable[Evidence]) -> bool:
        for quote in quotes:
            # Words taken from a sentence's start leave their place at the end of the one before.
            index = bisect_left(self._ends, quote.start - 3)
            if index < len(self._starts) and self._starts[index] <= quote.end:
                return True
        return False


def _novel(
    statements: Sequence[Statement], others: Sequence[Statement], edited: _Spans
) -> tuple[Statement, ...]:
    known = {claim for other in others for claim in _claims(other)}
    return tuple(
        one
        for one in statements
        if not known.issuperset(_claims(one)) and edited.touch(one.evidence)
    )


def _claims(statement: Practice | Retention) -> list[Hashable]:
    if isinstance(statement, Retention):
        return [(statement.data_type, statement.period, statement.days)]
    act = (statement.party, statement.action, statement.data_type, statement.performed)
    details = (None, *statement.purposes, *statement.recipients)
    return [(*act, statement.aggregated, detail) for detail in details]


def _value(parameter: Parameter) -> object:
    return set(parameter.value) if isinstance(parameter.value, tuple) else parameter.value

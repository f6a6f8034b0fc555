"""Decisions laid out person by person, as the sampler's loop reads them."""

from typing import NamedTuple

import numpy as np

from recommender.decisions import Decisions
from recommender.items import Floats, Indices
from recommender.training.gibbs.draws import Array, compiled

_FEWEST_REPEATS = 0.02  # of the rows; with fewer, a person's own weight is just part of the noise
_SIGNIFICANT = 3  # standard errors


class Rows(NamedTuple):
    """Decisions sorted by person."""

    starts: Array  # (people + 1,)
    item: Array
    allowed: Array
    own: Array  # (personal slots, rows): the row's place among its person's own weights
    own_starts: Array  # (personal slots, people + 1)


def by_person(decisions: Decisions) -> Rows:
    """With no personal slots yet."""
    starts = np.append(
        0, np.bincount(decisions.subject, minlength=len(decisions.subjects)).cumsum()
    )
    rows = Rows(
        starts,
        np.empty(len(decisions), np.int32),
        np.empty(len(decisions), np.bool_),
        np.empty((0, len(decisions)), np.int32),
        np.empty((0, len(starts)), np.intp),
    )
    _sort_into(rows, decisions.subject, decisions.item, decisions.allowed)
    return rows


def first_people(rows: Rows, count: int) -> Rows:
    end = rows.starts[count]
    return Rows(
        rows.starts[: count + 1],
        rows.item[:end],
        rows.allowed[:end],
        rows.own[:0, :end],
        rows.own_starts[:0, : count + 1],
    )


def with_personal_slots(rows: Rows, features: dict[str, Indices]) -> tuple[list[str], Rows]:
    """Keeps the slots in which people meet a feature often enough to have a weight on it."""
    own = np.empty((len(features), len(rows.item)), np.int32)
    own_starts = np.empty((len(features), len(rows.starts)), np.intp)
    names: list[str] = []
    for name, feature in features.items():
        slot, counts = len(names), np.zeros(len(rows.starts) - 1, np.intp)
        _number_per_person(rows.starts, feature.astype(np.int32)[rows.item], own[slot], counts)
        is_new = not any(np.array_equal(own[slot], other) for other in own[:slot])
        if is_new and counts.sum() <= (1 - _FEWEST_REPEATS) * len(rows.item):
            first = own_starts[slot - 1, -1] if slot else 0
            own_starts[slot] = first + np.append(0, counts.cumsum())
            names.append(name)
    return names, rows._replace(own=own[: len(names)], own_starts=own_starts[: len(names)])


def slots_that_matter(rows: Rows, features: dict[str, Indices], residuals: Floats) -> list[str]:
    """Those where a person's residuals on one feature are alike, as noise would not be."""
    names, rows = with_personal_slots(rows, features)
    matter = []
    for name, own, starts in zip(names, rows.own, rows.own_starts, strict=True):
        groups = own + np.repeat(starts[:-1] - starts[0], np.diff(rows.starts))
        sizes, sums = np.bincount(groups), np.bincount(groups, residuals)
        if sums @ sums - residuals @ residuals > _SIGNIFICANT * np.sqrt(2 * sizes @ (sizes - 1)):
            matter.append(name)
    return matter


@compiled
def _sort_into(rows: Rows, subject: Array, item: Array, allowed: Array) -> None:
    """A counting sort, which takes a tenth of the time of NumPy's stable one."""
    free = rows.starts.copy()
    for row in range(len(subject)):
        place = free[subject[row]]
        rows.item[place], rows.allowed[place] = item[row], allowed[row]
        free[subject[row]] += 1


@compiled
def _number_per_person(starts: Array, feature: Array, places: Array, counts: Array) -> None:
    """Numbers the features in each person's rows from 0, and counts them."""
    place = np.empty(feature.max() + 1, np.int32)
    for person in range(len(counts)):
        for row in range(starts[person], starts[person + 1]):
            place[feature[row]] = -1
        for row in range(starts[person], starts[person + 1]):
            if place[feature[row]] < 0:
                place[feature[row]] = counts[person]
                counts[person] += 1
            places[row] = place[feature[row]]

"""The compiled loop over people. Arrays are updated in place."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from recommender.training.gibbs.draws import (
    OVERSHOOT,
    Array,
    compiled,
    joint_step,
    normal_above,
    step,
)
from recommender.training.gibbs.rows import Rows

_LANES = 16


class People(NamedTuple):
    vectors: Array  # (people, columns)
    tastes: Array  # (people, tastes)
    own: Array  # one weight for each feature that a person has met
    residuals: Array  # (rows,): the noise


@compiled
def sweep_people(
    rows: Rows,
    people: People,
    items: Array,  # (items, 1 + columns + tastes): base, slopes, wording
    prior_means: Array,
    prior_precision: Array,
    taste_precision: float,
    own_precisions: Array,
    longest: int,
    rng: Generator,
) -> None:
    """Draws each row's noisy score and then each person's weights."""
    starts, item, allowed, own_places, own_starts = rows
    vectors, tastes, own, all_residuals = people
    columns, width = vectors.shape[1], items.shape[1]
    # The last row of the design holds the residuals. Zeros pad each row to whole SIMD registers.
    design = np.empty((width + 1, longest + _LANES), np.float32)
    sums, counts, exponentials = np.empty(longest), np.empty(longest), np.empty(longest)
    precision, pull = np.empty((columns, columns)), np.empty(columns)
    for person in range(len(vectors)):
        first, size = starts[person], starts[person + 1] - starts[person]
        padded = (size + _LANES - 1) // _LANES * _LANES
        own_items, own_choices = item[first : first + size], allowed[first : first + size]
        for k in range(width):
            for row in range(size):
                design[k, row] = items[np.uint32(own_items[row]), k]
            for row in range(_LANES):
                design[k, size + row] = 0
        for row in range(padded):
            design[width, row] = design[0, row]

        for k in range(1, width):
            weight = vectors[person, k - 1] if k <= columns else tastes[person, k - 1 - columns]
            _add(design, width, weight, k, padded)
        for slot in range(len(own_precisions)):
            start = own_starts[slot, person]
            for row in range(size):
                design[width, row] += own[start + own_places[slot, first + row]]
        for row in range(size):
            exponentials[row] = rng.standard_exponential()
        for row in range(size):
            sign = 2.0 * own_choices[row] - 1
            design[width, row] = sign * normal_above(-sign * design[width, row], exponentials[row])

        for k in range(columns):
            pull[k] = _dot(design, k + 1, width, padded)
            for j in range(columns):
                pull[k] += prior_precision[k, j] * (prior_means[person, j] - vectors[person, j])
            for j in range(k + 1):
                precision[k, j] = prior_precision[k, j] + _dot(design, k + 1, j + 1, padded)
        joint_step(precision, pull, OVERSHOOT, rng)
        for k in range(columns):
            vectors[person, k] += pull[k]
            _add(design, width, -pull[k], k + 1, padded)

        for k in range(1 + columns, width):
            toward = (
                _dot(design, k, width, padded) - taste_precision * tastes[person, k - 1 - columns]
            )
            moved = step(taste_precision + _dot(design, k, k, padded), toward, rng)
            tastes[person, k - 1 - columns] += moved
            _add(design, width, -moved, k, padded)

        for slot in range(len(own_precisions)):
            start = own_starts[slot, person]
            for place in range(own_starts[slot, person + 1] - start):
                sums[place] = -own_precisions[slot] * own[start + place]
                counts[place] = own_precisions[slot]
            for row in range(size):
                sums[own_places[slot, first + row]] += design[width, row]
                counts[own_places[slot, first + row]] += 1
            for place in range(own_starts[slot, person + 1] - start):
                sums[place] = step(counts[place], sums[place], rng)
                own[start + place] += sums[place]
            for row in range(size):
                design[width, row] -= sums[own_places[slot, first + row]]
        for row in range(size):
            all_residuals[np.uintp(first + row)] = design[width, row]


@compiled
def _dot(design: Array, left: int, right: int, size: int) -> Any:
    total = np.float32(0)
    for row in range(np.uintp(size)):
        total += design[left, row] * design[right, row]
    return total


@compiled
def _add(design: Array, to: int, weight: float, source: int, size: int) -> None:
    for row in range(np.uintp(size)):
        design[to, row] += np.float32(weight) * design[source, row]

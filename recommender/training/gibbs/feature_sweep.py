"""The compiled loops that draw the features. Arrays are updated in place."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from recommender.training.gibbs.draws import Array, compiled, joint_step
from recommender.training.gibbs.people_sweep import People
from recommender.training.gibbs.rows import Rows


class Evidence(NamedTuple):
    """All that the rows say of each item's [base, *slopes], as a quadratic form."""

    information: Array  # (items, columns + 1, columns + 1)
    gradient: Array  # (items, columns + 1)


@compiled
def gather_evidence(rows: Rows, people: People, evidence: Evidence) -> None:
    information, gradient = evidence
    width = gradient.shape[1]
    slopes, outer = np.ones(width), np.empty(width * width, information.dtype)
    flat = information.reshape(len(information), len(outer))
    for person in range(len(people.vectors)):
        for k in range(1, width):
            slopes[k] = people.vectors[person, k - 1]
        for k in range(width):
            for j in range(width):
                outer[k * width + j] = slopes[k] * slopes[j]
        for row in range(rows.starts[person], rows.starts[person + 1]):
            i, residual = np.uintp(rows.item[row]), people.residuals[row]
            for k in range(len(outer)):
                flat[i, k] += outer[k]
            for k in range(width):
                gradient[i, k] += slopes[k] * residual


@compiled
def sweep_features(
    starts: Array,  # (features + 1,), into `items`
    items: Array,
    vectors: Array,
    prior_means: Array,
    prior_variances: Array,
    orders: Array,
    sums: Array,  # see `recommender.machine.product_sums`
    evidence: Evidence,
    overshoot: float,
    rng: Generator,
) -> None:
    """Draws the vectors of one slot, in as many columns as `orders` has.

    The work grows with distinct items, not with rows.
    """
    information, gradient = evidence
    columns = len(orders)
    precision, pull = np.empty((columns, columns)), np.empty(columns)
    on_base, on_slope, moved = np.empty(columns), np.empty(columns), np.empty(columns + 1)
    for feature in range(len(vectors)):
        for k in range(columns):
            for j in range(k):
                precision[k, j] = 0
            precision[k, k] = 1 / prior_variances[k]
            pull[k] = (prior_means[feature, k] - vectors[feature, k]) / prior_variances[k]
        for place in range(starts[feature], starts[feature + 1]):
            i = np.uintp(items[place])
            for k in range(columns):
                # With this feature taken out, the sums are the derivatives by its entries.
                for degree in range(1, sums.shape[1]):
                    sums[i, degree, k] -= vectors[feature, k] * sums[i, degree - 1, k]
                on_base[k] = sums[i, orders[k] - 1, k]
                on_slope[k] = sums[i, orders[k] - 2, k] if orders[k] > 1 else 0
            for k in range(columns):
                by_base, by_slope = on_base[k], on_slope[k]
                pull[k] += by_base * gradient[i, 0] + by_slope * gradient[i, k + 1]
                base = by_base * information[i, 0, 0] + by_slope * information[i, k + 1, 0]
                for j in range(k + 1):
                    slope = by_base * information[i, 0, j + 1]
                    slope += by_slope * information[i, k + 1, j + 1]
                    precision[k, j] += base * on_base[j] + slope * on_slope[j]
        joint_step(precision, pull, overshoot, rng)
        for k in range(columns):
            vectors[feature, k] += pull[k]
        for place in range(starts[feature], starts[feature + 1]):
            i = np.uintp(items[place])
            moved[0] = 0
            for k in range(columns):
                moved[0] += pull[k] * sums[i, orders[k] - 1, k]
                moved[k + 1] = pull[k] * sums[i, orders[k] - 2, k] if orders[k] > 1 else 0
                for degree in range(sums.shape[1] - 1, 0, -1):
                    sums[i, degree, k] += vectors[feature, k] * sums[i, degree - 1, k]
            for k in range(gradient.shape[1]):
                change = 0.0
                for j in range(columns + 1):
                    change += information[i, k, j] * moved[j]
                gradient[i, k] -= change

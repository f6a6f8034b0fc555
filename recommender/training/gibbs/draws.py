"""Random draws for the sampler's hot loops, which Numba compiles and caches on disk.

Normal draws are over-relaxed (Adler 1981): they land on the far side of their mean, which samples
the same distribution and crosses it in several times fewer sweeps.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
compiled = njit(cache=True, fastmath=True, error_model="numpy", nogil=True)

OVERSHOOT = 1.85
_JITTER = math.sqrt(1 - (OVERSHOOT - 1) ** 2)

# The normal's cumulative hazard H(z) = -log P(Z > z), and its inverse. The inverse is laid out by
# the fourth root of H, along which it is smooth.
_LOWEST, _HIGHEST, _STEPS = -6.0, 12.0, 2048
_FINE = np.linspace(_LOWEST, _HIGHEST + 3, 8 * _STEPS)
_FINE_HAZARD = -np.log([math.erfc(z / math.sqrt(2)) / 2 for z in _FINE.tolist()])
_HIGHEST_ROOT = float(_FINE_HAZARD[-1] ** 0.25)
_HAZARD = np.interp(np.linspace(_LOWEST, _HIGHEST, _STEPS + 1), _FINE, _FINE_HAZARD)
_INVERSE_HAZARD = np.interp(np.linspace(0, _HIGHEST_ROOT, _STEPS + 1), _FINE_HAZARD**0.25, _FINE)


@compiled
def normal_above(low: float, exponential: float) -> float:
    """Turns a standard exponential draw into a standard normal one that exceeds `low`.

    H(draw) - H(low) is standard exponential. Unlike rejection, inverting that takes no branch.
    """
    bounded = min(max(low, _LOWEST), _HIGHEST)
    hazard = _look_up(_HAZARD, (bounded - _LOWEST) / (_HIGHEST - _LOWEST)) + exponential
    draw = _look_up(_INVERSE_HAZARD, math.sqrt(math.sqrt(hazard)) / _HIGHEST_ROOT)
    return max(draw + max(low - bounded, 0), low)


@compiled
def _look_up(table: Array, share: float) -> float:
    """The value that lies `share` of the way through a table."""
    cell = min(np.uint32(share * _STEPS), np.uint32(_STEPS - 1))
    below, above = table[cell], table[cell + np.uint32(1)]
    return below + (share * _STEPS - cell) * (above - below)


def positive_normal(precision: float, pull: float, rng: Generator) -> float:
    """A draw from N(pull / precision, 1 / precision), given that it is positive."""
    root = math.sqrt(precision)
    return (pull / root + normal_above(-pull / root, rng.standard_exponential())) / root


@compiled
def step(precision: float, pull: float, rng: Generator) -> float:
    """The move to a new draw, where the conditional mean lies `pull / precision` away."""
    return OVERSHOOT * pull / precision + _JITTER * rng.standard_normal() / math.sqrt(precision)


@compiled
def joint_step(precision: Array, pull: Array, overshoot: float, rng: Generator) -> None:
    """`step` for a vector, left in `pull`, by Cholesky on the lower half of `precision`."""
    size, jitter = len(pull), math.sqrt(1 - (overshoot - 1) ** 2)
    for k in range(size):
        for j in range(k + 1):
            rest = precision[k, j]
            for m in range(j):
                rest -= precision[k, m] * precision[j, m]
            # The diagonal is kept inverted, since dividing is slow.
            precision[k, j] = rest * precision[j, j] if j < k else 1 / math.sqrt(max(rest, 1e-6))
        for j in range(k):
            pull[k] -= precision[k, j] * pull[j]
        pull[k] *= precision[k, k]
    for k in range(size - 1, -1, -1):
        pull[k] = overshoot * pull[k] + jitter * rng.standard_normal()
        for j in range(k + 1, size):
            pull[k] -= precision[j, k] * pull[j]
        pull[k] *= precision[k, k]

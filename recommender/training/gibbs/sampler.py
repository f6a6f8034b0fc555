"""The sampler's schedule. Every variance is learned, so there is nothing to tune."""

from collections.abc import Sequence

import numpy as np

from recommender.decisions import Decisions
from recommender.items import Embed, Indices
from recommender.machine import column_orders
from recommender.model import Model
from recommender.progress import Progress
from recommender.training import Options
from recommender.training.gibbs.chain import Chain
from recommender.training.gibbs.draws import OVERSHOOT
from recommender.training.gibbs.rows import (
    Rows,
    by_person,
    first_people,
    slots_that_matter,
    with_personal_slots,
)
from recommender.traits import Scores

PILOT_ROWS = 60_000
_WARM_UP = 1 / 3  # of the sweeps
# The first sweeps in which the crossed slots take part give them no factors. Until their linear
# weights have settled, the factors would mostly add noise.
_LINEAR_SWEEPS = 4
_SHORT_RUN_OVERSHOOT = 1.4  # a few draws that swing further would average badly


def fit(
    decisions: Decisions,
    scores: Sequence[Scores],
    embed: Embed,
    options: Options,
    progress: Progress,
) -> Model:
    """The posterior mean of a factorization machine. `scores` has one entry per subject."""
    rng = np.random.default_rng(options.seed)
    is_large = len(decisions) > 2 * PILOT_ROWS
    # More data leaves less uncertainty to average over. A distinct item costs as much as 15 rows.
    affordable = 10_000_000 // (len(decisions) + 15 * len(decisions.items))
    sweeps = options.epochs or min(max(affordable, 16 if is_large else 100), 500)
    chain = Chain(decisions, scores, embed, column_orders(*options.shape))
    rows = by_person(decisions)
    features = {name: slot.slot.of_item for name, slot in chain.varying.items()}
    if is_large:
        features = _pilot(chain, rows, features, min(max(sweeps**2, 12), 90), rng, progress)
        _admit(chain, rows, features, rng)
        overshoot = _SHORT_RUN_OVERSHOOT
        linear_sweeps = 0 if features else _LINEAR_SWEEPS
    else:
        chain.people.admit(*with_personal_slots(rows, features), rng)
        overshoot, linear_sweeps = OVERSHOOT, 0
    for sweep in progress(range(sweeps), "Training"):
        chain.sweep(rng, overshoot, crossed_order=1 if sweep < linear_sweeps else None)
        if sweep >= int(sweeps * _WARM_UP):
            chain.record()
    return chain.model()


def _pilot(
    chain: Chain,
    rows: Rows,
    features: dict[str, Indices],
    sweeps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> dict[str, Indices]:
    """Finds the factors on some of the people, where a sweep is cheap.

    Returns the slots in which a person needs weights of their own: they take most of the time.
    """
    enough = max(PILOT_ROWS, len(rows.item) // 20)
    rows = first_people(rows, int(np.searchsorted(rows.starts, enough)))
    chain.people.admit([], rows, rng)
    for _ in progress(range(sweeps), "Warming up"):
        chain.sweep(rng, crossed_order=0)
    needed = slots_that_matter(rows, features, chain.people.residuals)
    features = {name: features[name] for name in needed}
    if features:
        _admit(chain, rows, features, rng)
        for _ in progress(range(sweeps), "Warming up personal weights"):
            chain.sweep(rng)
    return features


def _admit(
    chain: Chain, rows: Rows, features: dict[str, Indices], rng: np.random.Generator
) -> None:
    """New people are drawn on their own before features learn from them."""
    chain.people.admit(*with_personal_slots(rows, features), rng)
    for _ in range(3 if features else 1):  # personal weights take longer to settle
        chain.draw_people(rng)

"""Which settings to ask a person about, so that few answers settle the rest."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from recommender import normal
from recommender.items import Floats
from recommender.prepared import Prepared

if TYPE_CHECKING:
    from recommender.person import Person

SETTLED = 0.9  # how sure of either answer we must be
_POOL = 200  # rows; of more, a sample stands for them all, since time grows with the square

# For each row, what the person must have said yes to before a likely allow is of any use.
Needs = Sequence[Collection[str]]


@dataclass(frozen=True)
class Questions:
    indices: list[int]  # the best first
    settled: NDArray[np.bool_]  # per row: no need to ask


def choose(
    person: "Person", rows: Prepared, count: int, exclude: Iterable[int], needs: Needs | None
) -> Questions:
    """Greedily, the answer that takes most off the squared error on the other answers."""
    askable = np.ones(len(rows), bool)
    askable[list(exclude)] = False
    pool = np.arange(len(rows))
    if len(rows) > _POOL:
        pool = np.random.default_rng(0).permutation(pool[askable])[: max(_POOL, count)]
    probabilities = person.probabilities(rows)
    answers, askable, chances = (
        _answer_covariance(person, rows[pool]),
        askable[pool],
        probabilities[pool],
    )
    lacking = _incidence([needs[row] if needs else () for row in pool.tolist()])
    indices = []
    for _ in range(min(count, askable.sum())):
        own = np.maximum(answers.diagonal(), 1e-9)
        explained = answers**2 / own[:, None]
        if (held := lacking.any(axis=1)).any():
            # A row that is held back counts as a no, until a yes to all that it lacks frees it.
            frees = (1 - lacking) @ lacking.T == 0
            after_yes = np.clip(chances + answers / chances[:, None], 0, 1)
            explained = np.where(held, frees * chances[:, None] * after_yes**2, explained)
        gains = explained.sum(axis=1) - explained.diagonal()
        if needs is not None:  # these rows are advised on, so an answer also puts its own right
            gains += own
        best = np.argmax(np.where(askable, gains, -np.inf))
        indices.append(int(pool[best]))
        askable[best] = False
        answers = answers - np.outer(answers[best], answers[best]) / own[best]
        lacking = lacking * (1 - lacking[best])
    return Questions(indices, np.abs(probabilities - 0.5) >= SETTLED - 0.5)


def _incidence(needs: Needs) -> Floats:
    """Shape (rows, distinct needs)."""
    names = list({name for its in needs for name in its})
    return np.array([[name in its for name in names] for its in needs], float).reshape(
        len(needs), len(names)
    )


def _answer_covariance(person: "Person", rows: Prepared) -> Floats:
    """Of the yes-or-no answers themselves, to first order."""
    link, covariance = person.link(rows), rows.covariance(rows)
    if link is not None:
        covariance -= link @ person.inverse @ link.T
    margins, deviations = person.margins(rows, link)
    slopes = np.exp(-(margins**2) / 2) / np.sqrt(2 * np.pi) / deviations
    covariance *= np.outer(slopes, slopes)
    np.fill_diagonal(covariance, normal.cdf(margins) * normal.cdf(-margins) + 1e-6)
    return covariance

"""The sampler's state for the features of one slot."""

import numpy as np

from recommender.items import Floats, Indices, Slot
from recommender.model import Features
from recommender.training import priors
from recommender.training.gibbs.averages import Averages
from recommender.training.gibbs.feature_sweep import Evidence, sweep_features

_DIRECTIONS = 64  # of the wording, for a feature's prior
# A few features with nearly the same wording would otherwise put every new one far outside them.
_LEAST_SPREAD = 0.1


class SlotChain:
    """A feature's vector is a linear function of its wording, plus a part of its own."""

    def __init__(
        self, slot: Slot, orders: Indices, tastes: int, answers: Floats | None = None
    ) -> None:
        """`answers`, the number of decisions on each feature, informs the prior like wording."""
        self.slot, self.orders = slot, orders
        self.varies = len(slot.keys) > 1
        self._items = np.argsort(slot.of_item, kind="stable")
        self._starts = np.searchsorted(slot.of_item[self._items], np.arange(len(slot.keys) + 1))

        self._centre = slot.wording.sum(axis=0) / max(slot.wording.any(axis=1).sum(), 1)
        wording = slot.around(self._centre)
        if answers is not None:
            wording = _with_popularity(wording, answers)
        self._known, basis = _principal(wording)
        self._basis = basis[: len(self._centre)]
        self._tastes = tastes
        self._sizes = (self._known**2).sum(axis=0)[:, None]

        self._priors = {order: priors.feature_variance(order) for order in set(orders.tolist())}
        self._own_variances = np.array([self._priors[order].guess for order in orders])
        self._wording_variances = self._own_variances.copy()
        self.vectors = np.zeros((len(slot.keys), len(orders)))
        self._from_wording = np.zeros((self._known.shape[1], len(orders)))
        self._averages = Averages()

    def item_tastes(self) -> Floats:
        return self._known[self.slot.of_item, : self._tastes]

    def draw(
        self,
        sums: Floats,
        evidence: Evidence,
        overshoot: float,
        rng: np.random.Generator,
        highest_order: int,
    ) -> None:
        """Columns of an order above `highest_order` stay as they are, and so do their variances."""
        orders = self.orders[self.orders <= highest_order]
        expected = self._known @ self._from_wording
        sweep_features(
            self._starts,
            self._items,
            self.vectors,
            expected,
            self._own_variances,
            orders,
            sums,
            evidence,
            overshoot,
            rng,
        )
        precision = self._sizes / self._own_variances + 1 / self._wording_variances
        pull = self._known.T @ self.vectors / self._own_variances
        drawn = pull / precision + rng.standard_normal(pull.shape) / np.sqrt(precision)
        self._from_wording[:, : len(orders)] = drawn[:, : len(orders)]
        own = self.vectors - self._known @ self._from_wording
        for values, variances in (
            (own, self._own_variances),
            (self._from_wording, self._wording_variances),
        ):
            squares = np.vecdot(values.T, values.T)
            for order in range(1, highest_order + 1):
                columns, prior = self.orders == order, self._priors[order]
                variances[columns] = prior.draw(squares @ columns, len(values) * columns.sum(), rng)

    def give_up_level(self, sums: Floats, rng: np.random.Generator) -> float:
        """Removes what the linear weights have in common, for the people's biases to take on.

        No score changes. Left here, it would be missing from the score of a new feature.
        """
        linear = self.vectors[:, 0]
        own = linear - self._known @ self._from_wording[:, 0]
        level = rng.normal(own.mean(), np.sqrt(self._own_variances[0] / len(linear)))
        linear -= level
        sums[:, 1, 0] -= level
        return level

    def record(self, turn: Floats) -> None:
        self._averages.add(
            vectors=self.vectors @ turn,
            from_wording=self._from_wording @ turn,
            # Wording is taken to explain half of what it could of a new feature.
            unseen=self._own_variances + self._wording_variances / 2 * bool(len(self._sizes)),
        )

    @property
    def mean_vectors(self) -> Floats:
        return self._averages["vectors"]

    def features(
        self, variance: float, doubts: Floats | float, person_squares: Floats, taste: float
    ) -> Features:
        """`person_squares` is the mean square of what each column is multiplied by in a score."""
        by_key = np.argsort(self.slot.keys)
        known = np.broadcast_to(variance + doubts, by_key.shape)[by_key]
        unseen = self._averages["unseen"] @ person_squares if self.varies else priors.UNSEEN_SLOT
        return Features(
            self.slot.keys[by_key],
            self.mean_vectors[by_key],
            np.append(known, variance + unseen),
            self._centre,
            self._basis @ self._averages["from_wording"],
            self._basis[:, : self._tastes] * np.sqrt(taste),
        )


def _principal(wording: Floats) -> tuple[Floats, Floats]:
    """The wording along its main directions, at a mean square length of 1, and the map to there."""
    if len(wording) > wording.shape[1]:
        squares, directions = np.linalg.eigh(wording.T @ wording)
    else:
        squares, mixes = np.linalg.eigh(wording @ wording.T)
        directions = wording.T @ mixes / np.sqrt(np.maximum(squares, 1e-9))
    kept = np.flatnonzero(squares > 1e-6)[::-1][:_DIRECTIONS]
    basis = directions[:, kept] / np.sqrt(max(squares.sum() / len(wording), _LEAST_SPREAD**2))
    return wording @ basis, basis


def _with_popularity(wording: Floats, answers: Floats) -> Floats:
    """People tend to leave open what they would not allow, so few answers hint at refusal.

    Only what the wording does not foretell is added, and it is 0 for the average decision, so that
    a new feature's vector is right without it.
    """
    known, weights = np.column_stack([np.ones(len(answers)), wording]), np.sqrt(answers)
    foretold = known @ np.linalg.lstsq(known * weights[:, None], np.log(answers) * weights)[0]
    hints = np.log(answers) - foretold
    return np.column_stack([wording, hints * wording.std() / max(hints.std(), 0.5)])

"""One person's posterior, worked out at request time by expectation propagation.

A choice is an allow when the score plus normal noise is positive. Scores are linear in the
person's weights, so they are jointly normal, and the work grows with the length of the history and
not with the number of features. Each choice is summarised as a normal pseudo-observation of its
score. Arrays may have leading axes, for many people at once.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from recommender import normal, questions, reasons
from recommender.items import Floats
from recommender.population import Population, fact_terms
from recommender.prepared import Prepared

ACCEPTED_ADVICE = 0.1  # the weight of a choice that only followed our advice
SCENARIO = 0.5  # the weight of an answer about an imagined setting
LONGEST_HISTORY = 400  # the latest choices; time grows with the cube of this
_SLIPS = 0.005  # people do the unexpected far more often than normal noise allows
# Floors that keep a pseudo-observation's variance within what floats can add and subtract.
_FLATTEST = 1e-6
_LIGHTEST = 1e-4


class Person:
    def __init__(
        self,
        population: Population,
        traits: Floats,
        concern: Floats | float,
        history: Prepared | None,
        allowed: ArrayLike,
        weights: ArrayLike,
    ) -> None:
        self.population = population
        self.leaning = traits @ population.trait_effects
        self.wariness = np.asarray(concern)[..., None] * population.concern_cost
        self.history = history if history is not None and len(history) else None
        if self.history is not None:
            signs = np.where(allowed, 1.0, -1.0)
            if signs.shape != self.history.base.shape:
                raise ValueError("`allowed` needs one entry for each row of `history`.")
            self.signs = signs[..., -LONGEST_HISTORY:]
            self.history = Prepared(self.history.table[..., -LONGEST_HISTORY:, :])
            weights = np.broadcast_to(weights, signs.shape)[..., -LONGEST_HISTORY:]
            self._learn(self.history, np.maximum(weights, _LIGHTEST))

    def probabilities(self, rows: Prepared) -> Floats:
        """That this person allows each row, over all that is uncertain about them."""
        return self._probabilities(rows, self.link(rows))

    def explain(self, rows: Prepared) -> tuple[Floats, list[list[reasons.Reason]]]:
        """The probabilities, and for each row the strongest terms of its score."""
        shared = None if self.history is None else rows.shared(self.history)
        link = self.link(rows, shared)
        return self._probabilities(rows, link), reasons.strongest(self, rows, link, shared)

    def next_questions(
        self,
        rows: Prepared,
        count: int = 1,
        exclude: Iterable[int] = (),
        needs: questions.Needs | None = None,
    ) -> questions.Questions:
        """The rows whose answers would settle most of the others."""
        return questions.choose(self, rows, count, exclude, needs)

    def link(self, rows: Prepared, shared: Floats | None = None) -> Floats | None:
        """The prior covariance of the rows' scores with the history's."""
        return None if self.history is None else rows.covariance(self.history, shared)

    def margins(self, rows: Prepared, link: Floats | None) -> tuple[Floats, Floats]:
        """Each noisy score's mean in standard deviations, and that standard deviation."""
        mean = self._prior_mean(rows) - self.concern_terms(link)
        variance = prior_variance = rows.prior_variance()
        if link is not None:
            mean += np.matvec(link, self.surprises)
            variance = variance - np.vecdot(link @ self.inverse, link)
        slope, centre = self.population.selection
        if slope:  # it fades as the person becomes known
            mean += slope * (rows.base - centre) * variance / prior_variance
        deviation = np.sqrt(variance + self.population.noise)
        return mean / deviation, deviation

    def concern_terms(self, link: Floats | None) -> Floats:
        """What concern takes off each score: less as choices take over, but never the reverse."""
        if link is None:
            return self.wariness
        return self.wariness * np.maximum(1 - np.matvec(link, self._settling), 0)

    def _probabilities(self, rows: Prepared, link: Floats | None) -> Floats:
        return _SLIPS + (1 - 2 * _SLIPS) * normal.cdf(self.margins(rows, link)[0])

    def _prior_mean(self, rows: Prepared) -> Floats:
        facts = fact_terms(rows.facts, self.population.fact_costs).sum(axis=-1)
        factors = rows.loadings[..., : self.leaning.shape[-1]]
        return rows.base + facts + np.matvec(factors, self.leaning)

    def _learn(self, history: Prepared, weights: Floats) -> None:
        prior, covariance = self._prior_mean(history), history.covariance(history)
        diagonal = np.einsum("...ii->...i", covariance)  # a view
        prior_variance = diagonal.copy()
        mean, variance = prior, prior_variance  # of each score, given all the other choices
        # Enough for every probability to be within 0.01 of where more rounds would end.
        for _ in range(3 if len(history) <= 20 else 5):
            total = variance + self.population.noise
            signed_scale = self.signs / np.sqrt(total)
            slope, curvature = normal.hazard(mean * signed_scale)
            # The pseudo-observation that moves this score as the choice itself would.
            curvature = np.maximum(curvature, _FLATTEST)
            observed = mean - prior + slope / (curvature * signed_scale)
            blur = (total / curvature - variance) / weights

            np.add(prior_variance, blur, out=diagonal)
            self.inverse = np.linalg.inv(covariance)
            self.surprises = np.matvec(self.inverse, observed)
            left_out = 1 / np.diagonal(self.inverse, axis1=-2, axis2=-1)
            mean, variance = prior + observed - self.surprises * left_out, left_out - blur
        self._settling = self.inverse.sum(axis=-1)

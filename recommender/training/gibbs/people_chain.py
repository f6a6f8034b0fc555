"""The sampler's state for the people. Only their distribution outlives training."""

import numpy as np

from recommender.items import Floats, Indices
from recommender.training import priors
from recommender.training.gibbs.averages import Averages
from recommender.training.gibbs.draws import positive_normal
from recommender.training.gibbs.feature_sweep import Evidence, gather_evidence
from recommender.training.gibbs.people_sweep import People, sweep_people
from recommender.training.gibbs.rows import Rows

_LOUDEST = 3  # times the median person's say


class PeopleChain:
    def __init__(self, tastes: Floats, traits: Floats, concerns: Floats, orders: Indices) -> None:
        """`tastes` are per item; `traits` and `concerns` are per person. Call `admit` next."""
        self._item_tastes, self._all_concerns = tastes, concerns
        self._all_traits = np.column_stack([np.ones(len(traits)), traits])
        self._guess = np.diag(np.where(orders == 1, priors.PERSON_BIAS, priors.PERSON_FACTOR))
        self.covariance = self._guess
        self.effects = np.zeros((1 + traits.shape[1], len(orders)))  # the mean, then by trait
        self._trait_variances = np.full(traits.shape[1], priors.TRAIT.guess)
        self._concern_cost = np.array(priors.CONCERN_COST)
        self._taste_variance = np.array(priors.TASTE.guess)
        self.personal_slots: list[str] = []
        self._own_variances = np.empty(0)
        self.averages = Averages()

    def admit(self, personal_slots: list[str], rows: Rows, rng: np.random.Generator) -> None:
        """Goes on with the people of `rows`, drawn afresh from what is known of people so far."""
        known = dict(zip(self.personal_slots, self._own_variances.tolist(), strict=True))
        self._own_variances = np.array([known.get(s, priors.OWN.guess) for s in personal_slots])
        self.personal_slots, self._rows = personal_slots, rows
        sizes = np.diff(rows.starts)
        self._longest = int(sizes.max())
        self._traits = self._all_traits[: len(sizes)]
        self._concerns = self._all_concerns[: len(sizes)]
        # Advice is given per decision, so those who decide more count for more.
        say = np.minimum(sizes, _LOUDEST * np.median(sizes))
        self._say = say * say.sum() / (say @ say)  # sums to the effective number of people
        self._weighted_traits = self._traits.T * self._say
        self._trait_products = self._weighted_traits @ self._traits

        vectors = self._expected()
        vectors += rng.standard_normal(vectors.shape) @ np.linalg.cholesky(self.covariance).T
        tastes = rng.standard_normal((len(sizes), self._item_tastes.shape[1]), np.float32)
        tastes *= np.sqrt(self._taste_variance)
        own = rng.standard_normal(rows.own_starts.max(initial=0), np.float32)
        for slot, (start, stop) in enumerate(rows.own_starts[:, [0, -1]]):
            own[start:stop] *= np.sqrt(self._own_variances[slot])
        self._people = People(vectors, tastes, own, np.empty(len(rows.item), np.float32))

    @property
    def residuals(self) -> Floats:
        return self._people.residuals

    def draw(self, base: Floats, slopes: Floats, rng: np.random.Generator) -> None:
        sweep_people(
            self._rows,
            self._people,
            np.hstack([base[:, None], slopes, self._item_tastes], dtype=np.float32),
            self._expected(),
            np.linalg.inv(self.covariance),
            float(1 / self._taste_variance),
            1 / self._own_variances,
            self._longest,
            rng,
        )

    def evidence(self) -> Evidence:
        items, width = len(self._item_tastes), len(self.covariance) + 1
        # Single precision halves the memory that each row touches.
        evidence = Evidence(np.zeros((items, width, width), np.float32), np.zeros((items, width)))
        gather_evidence(self._rows, self._people, evidence)
        return evidence

    def draw_population(self, level: float, rng: np.random.Generator) -> None:
        """Adds `level` to everybody's bias, then draws the distribution that people come from."""
        vectors, tastes, own, _ = self._people
        vectors[:, 0] += level
        self._taste_variance = priors.TASTE.draw(float(np.vdot(tastes, tastes)), tastes.size, rng)
        for slot, (start, stop) in enumerate(self._rows.own_starts[:, [0, -1]]):
            squares = float(own[start:stop] @ own[start:stop])
            self._own_variances[slot] = priors.OWN.draw(squares, stop - start, rng)

        calm = vectors.copy()
        calm[:, 0] += self._concern_cost * self._concerns
        self._draw_regression(calm, rng)
        if self._concerns.any():
            self._draw_concern_cost(vectors - self._traits @ self.effects, rng)

    def record(self, turn: Floats) -> None:
        self.averages.add(
            effects=self.effects @ turn,
            covariance=turn.T @ self.covariance @ turn,
            concern_cost=self._concern_cost,
            taste=self._taste_variance,
            own=self._own_variances.copy(),
        )

    def _expected(self) -> Floats:
        expected = self._traits @ self.effects
        expected[:, 0] -= self._concern_cost * self._concerns
        return expected

    def _draw_regression(self, vectors: Floats, rng: np.random.Generator) -> None:
        """The conjugate update of vectors ~ N(traits @ effects, covariance)."""
        shrinkage = np.append(priors.MEAN_STRENGTH, 1 / self._trait_variances)
        doubt = np.linalg.inv(self._trait_products + np.diag(shrinkage))
        pull = self._weighted_traits @ vectors
        effects = doubt @ pull
        scatter = (vectors.T * self._say) @ vectors - pull.T @ effects
        scatter += priors.PERSON_STRENGTH * self._guess
        self.covariance = _inverse_wishart(scatter, self._say.sum() + priors.PERSON_STRENGTH, rng)
        noise = rng.standard_normal(effects.shape) @ np.linalg.cholesky(self.covariance).T
        self.effects = effects + np.linalg.cholesky(doubt) @ noise
        by_trait = self.effects[1:]
        squares = np.vecdot(by_trait @ np.linalg.inv(self.covariance), by_trait)
        self._trait_variances = priors.TRAIT.draw(
            squares, np.full(len(squares), vectors.shape[1]), rng
        )

    def _draw_concern_cost(self, unexplained: Floats, rng: np.random.Generator) -> None:
        of_bias = np.linalg.inv(self.covariance)[0]
        weighted = self._say * self._concerns
        precision = of_bias[0] * weighted @ self._concerns + priors.CONCERN_DOUBT**-2
        pull = priors.CONCERN_COST / priors.CONCERN_DOUBT**2 - weighted @ unexplained @ of_bias
        self._concern_cost = np.array(positive_normal(float(precision), float(pull), rng))


def _inverse_wishart(scatter: Floats, count: float, rng: np.random.Generator) -> Floats:
    """By Bartlett's decomposition, with a mean of about `scatter / count`."""
    size = len(scatter)
    root = np.tril(rng.standard_normal((size, size)), -1)
    root += np.diag(np.sqrt(rng.chisquare(count + size - np.arange(size))))
    root = np.linalg.cholesky(scatter) @ np.linalg.inv(root).T
    return root @ root.T

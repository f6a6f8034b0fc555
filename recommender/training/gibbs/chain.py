"""The whole state of the sampler, and the model that its draws average to."""

from collections.abc import Callable, Sequence

import numpy as np

from recommender.decisions import Decisions
from recommender.items import SLOTS, Embed, Floats, Indices, describe
from recommender.machine import base_and_slopes, product_sums
from recommender.model import Model
from recommender.population import Population
from recommender.training import priors
from recommender.training.gibbs.averages import Averages
from recommender.training.gibbs.draws import OVERSHOOT
from recommender.training.gibbs.fact_chain import FactChain
from recommender.training.gibbs.people_chain import PeopleChain
from recommender.training.gibbs.slot_chain import SlotChain
from recommender.traits import Scores, Traits

_TASTES = 12  # directions of a data field's wording on which each person has a weight
_CROSSED = ("use", "flow")  # the slots with the most features, and the fewest rows for each


class Chain:
    def __init__(
        self,
        decisions: Decisions,
        scores: Sequence[Scores],
        embed: Embed,
        orders: Indices,
    ) -> None:
        self.orders = orders
        slots = describe(decisions.items, embed)
        self.answers = np.bincount(decisions.item).astype(np.float64)  # per item
        answers = np.bincount(slots["use"].of_item, self.answers).astype(np.float64)
        self.slots = {
            name: SlotChain(
                slot,
                self.orders,
                tastes=_TASTES if name == "data_field" else 0,
                answers=answers if name == "use" else None,
            )
            for name, slot in slots.items()
        }
        self.varying = {name: chain for name, chain in self.slots.items() if chain.varies}
        self.traits = Traits.learn(scores)
        self.people = PeopleChain(
            self.slots["data_field"].item_tastes(),
            *self.traits.encode_all(scores),
            self.orders,
        )
        self.facts = FactChain(decisions)
        self.sums = self._sums(lambda chain: chain.vectors)
        self.base, self.slopes = base_and_slopes(self.sums, self.orders)
        self.leans = np.zeros(len(self.base))
        self.averages = Averages()

    def draw_people(self, rng: np.random.Generator) -> None:
        self.people.draw(self.base + self.facts.totals, self.slopes, rng)

    def sweep(
        self,
        rng: np.random.Generator,
        overshoot: float = OVERSHOOT,
        crossed_order: int | None = None,
    ) -> None:
        """`crossed_order` limits the crossed slots: at 1 they get no factors, and at 0 nothing."""
        self.draw_people(rng)
        evidence = self.people.evidence()
        # How far each item's own deciders lean from the average person.
        deciders = evidence.information[:, 0, 1:] / np.maximum(evidence.information[:, 0, :1], 1)
        self.leans = np.vecdot(self.slopes, deciders - self.people.effects[0])
        self.facts.draw(evidence, rng)
        highest = dict.fromkeys(self.varying, int(self.orders.max()))
        if crossed_order is not None:
            highest |= dict.fromkeys(_CROSSED, crossed_order)
        drawn = {name: chain for name, chain in self.varying.items() if highest[name]}
        for name, chain in drawn.items():
            chain.draw(self.sums, evidence, overshoot, rng, highest[name])
        level = sum(chain.give_up_level(self.sums, rng) for chain in drawn.values())
        self.people.draw_population(level, rng)
        self.base, self.slopes = base_and_slopes(self.sums, self.orders)

    def record(self) -> None:
        # Rotating the columns of order 2 changes no score, so draws are aligned before averaging.
        turn, free = np.eye(len(self.orders)), self.orders == 2
        if self.averages:
            left, _, right = np.linalg.svd(
                self.slopes[:, free].T @ self.averages["slopes"][:, free]
            )
            turn[np.ix_(free, free)] = left @ right
        typical = self.base + self.slopes @ self.people.effects[0]
        self.averages.add(
            slopes=self.slopes @ turn,
            typical=typical,
            leans=self.leans,
            typical_square=typical**2,
            fact_costs=self.facts.costs.copy(),
        )
        self.people.record(turn)
        for chain in self.slots.values():
            chain.record(turn)

    def model(self) -> Model:
        people, typical = self.people.averages, self.averages["typical"]
        mean, spread = people["effects"][0], np.linalg.cholesky(people["covariance"]).astype(float)
        uses = self.slots["use"]

        def per_use(values: Floats) -> Floats:
            return np.bincount(uses.slot.of_item, values) / np.bincount(uses.slot.of_item)

        # A mean of products is not the product of the means; each use's weight makes that up.
        base, slopes = base_and_slopes(self._sums(lambda chain: chain.mean_vectors), self.orders)
        uses.mean_vectors[:, 0] += per_use(typical - base - slopes @ mean)
        doubts = {"use": per_use(np.maximum(self.averages["typical_square"] - typical**2, 0))}

        variances = dict(zip(self.people.personal_slots, people["own"].tolist(), strict=True))
        noise = 1.0 if "use" in variances else 1 - priors.LASTING_NOISE
        variances.setdefault("use", 1 - noise)
        squares = (people["covariance"].diagonal() + mean**2) * (self.orders == 2)
        squares[0] = 1
        features = {
            name: chain.features(
                variances.get(name, 0), doubts.get(name, 0), squares, float(people["taste"])
            )
            for name, chain in self.slots.items()
        }
        population = Population(
            mean,
            spread,
            np.linalg.solve(spread, people["effects"][1:].T).T,
            self.averages["fact_costs"],
            people["concern_cost"],
            self.facts.usual,
            self._selection(),
            np.array(noise),
        )
        return Model(self.orders, features, population, self.traits)

    def _selection(self) -> Floats:
        centre = np.average(self.averages["typical"], weights=self.answers)
        apart, shares = self.averages["typical"] - centre, self.answers / self.answers.sum()
        slope = (
            shares @ (apart * self.averages["leans"]) / (shares @ apart**2 + priors.LINEAR.guess)
        )
        return np.array([slope, centre])

    def _sums(self, vectors: Callable[[SlotChain], Floats]) -> Floats:
        chains = [self.slots[name] for name in SLOTS]
        by_item = np.stack([vectors(chain)[chain.slot.of_item] for chain in chains])
        return product_sums(by_item, self.orders.max())

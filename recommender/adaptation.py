"""A model that starts from another, and departs from it only as far as its own decisions reach.

For an item of a kind that nobody has decided on, a newcomer gets the starting model's
probability. As decisions on that kind accumulate, the model's own score takes over. Wording that
it has not learned from plays no part: a new item is scored as the average of its kind.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from recommender.decisions import Decisions
from recommender.items import SLOTS, Embed, Floats, Indices, Item, feature_key
from recommender.population import Population, fact_terms
from recommender.prepared import Prepared
from recommender.traits import CONCERN, Scores

if TYPE_CHECKING:
    from recommender.model import Model

_START_STRENGTH = 5  # what the starting model's word is worth, in decisions on one kind


@dataclass(frozen=True, eq=False)
class Adaptation:
    """What the decisions hold on each kind of item."""

    kinds: Floats  # (kinds,): their keys, sorted
    counts: Floats  # (kinds,): of decisions
    allow_rates: Floats  # (kinds,)
    bases: Floats  # (kinds,): with `loadings`, the kind's average row
    loadings: Floats  # (kinds, coordinates)
    # A person's general readiness to allow, as a unit vector in each model's coordinates. It is
    # all that their choices under one model tell the other.
    readiness: Floats
    start_readiness: Floats

    def look_up(self, items: Sequence[Item]) -> tuple[Indices, Floats]:
        """Each item's place among the kinds, and the number of decisions on its kind."""
        keys = _kind_keys(items)
        places = np.minimum(np.searchsorted(self.kinds, keys), len(self.kinds) - 1)
        return places, self.counts[places] * (self.kinds[places] == keys)


def adapt(
    start: "Model",
    trained: "Model",
    decisions: Decisions,
    embed: Embed,
    people: Mapping[str, Scores],
) -> "Model":
    """`trained`, which has learned from `decisions`, with `start` for all that they leave open."""
    rows, start_rows = (model.prepare(decisions.items, embed) for model in (trained, start))
    kinds, kind = np.unique(_kind_keys(decisions.items), return_inverse=True)
    answers = np.bincount(decisions.item).astype(np.float64)
    counts = np.bincount(kind, answers).astype(np.float64)

    def by_kind(values: Floats) -> Floats:
        return np.bincount(kind, answers * values) / counts

    adaptation = Adaptation(
        kinds,
        counts,
        np.bincount(kind[decisions.item], decisions.allowed) / counts,
        by_kind(rows.base),
        np.column_stack([by_kind(column) for column in rows.loadings.T]),
        _unit(answers @ rows.loadings),
        _unit(answers @ start_rows.loadings),
    )
    model = replace(trained, start=start, adaptation=adaptation)
    if any(CONCERN in scores for scores in people.values()):
        return model
    # Nothing was learned of concern, so it moves a probability as far as it did at the start.
    scale = np.sqrt(answers @ rows.prior_variance() / (answers @ start_rows.prior_variance()))
    return replace(
        model,
        population=replace(model.population, concern_cost=start.population.concern_cost * scale),
        traits=replace(model.traits, usual_concern=start.traits.usual_concern),
    )


def adapted_rows(model: "Model", own: Prepared, items: Sequence[Item], embed: Embed) -> Prepared:
    """`own` are the items as the model's own weights alone would have them."""
    start, adaptation = model.start, model.adaptation
    assert start and adaptation
    theirs = start.prepare(items, embed)
    places, counts = adaptation.look_up(items)
    learned = np.all(
        [np.isin(own.keys[:, at], model.features[slot].keys) for at, slot in enumerate(SLOTS)
         if slot != "site"],
        axis=0,
    )  # fmt: skip
    # A learned item can be of no known kind when its caller has come to class it otherwise.
    share = np.where(learned & (counts == 0), 1, counts / (counts + _START_STRENGTH))
    is_own = (share > 0)[:, None]

    own_loadings = np.where(learned[:, None], own.loadings, adaptation.loadings[places])
    along = (theirs.loadings @ adaptation.start_readiness)[:, None]
    loadings = np.where(
        is_own,
        np.hstack([own_loadings, np.zeros_like(theirs.loadings)]),
        np.hstack(
            [along * adaptation.readiness, theirs.loadings - along * adaptation.start_readiness]
        ),
    )
    rows = Prepared.of(
        np.where(learned, own.base, adaptation.bases[places]),
        own.facts,
        # Rows that share a key must agree on its variance, so the two models share no key.
        np.where(is_own, own.keys, -1 - theirs.keys),
        np.where(is_own, own.variances, theirs.variances),
        loadings,
    )
    # Not under the item's own facts: those must act through their costs alone.
    facts = np.where(is_own, model.usual_facts, start.usual_facts)
    margins = share * _margins(rows, model.population, facts)
    margins += (1 - share) * _margins(theirs, start.population, facts)
    return _with_margins(rows, model.population, facts, margins)


def _margins(rows: Prepared, population: Population, facts: Floats) -> Floats:
    """A newcomer's scores, in standard deviations."""
    slope, centre = population.selection
    mean = rows.base + slope * (rows.base - centre)
    mean += fact_terms(facts, population.fact_costs).sum(axis=1)
    return mean / np.sqrt(rows.prior_variance() + population.noise)


def _with_margins(
    rows: Prepared, population: Population, facts: Floats, margins: Floats
) -> Prepared:
    deviations = np.sqrt(rows.prior_variance() + population.noise)
    missing = (margins - _margins(rows, population, facts)) * deviations
    base = rows.base + missing / (1 + population.selection[0])
    return Prepared.of(base, rows.facts, rows.keys, rows.variances, rows.loadings)


def _kind_keys(items: Sequence[Item]) -> Floats:
    kinds = (item.kind or item for item in items)
    texts = (
        f"{k.category}|{k.subcategory}|{k.recipient}|{k.purpose}|{k.data_field}|{k.sensitive}"
        for k in kinds
    )
    return np.array([feature_key(text) for text in texts])


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)

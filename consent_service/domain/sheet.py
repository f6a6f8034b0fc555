"""A site's settings under one revision of its policy, ready for one model to score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from consent_service.domain.terms import Terms
from recommender import Embed, Item, Model, Prepared


@dataclass(frozen=True, eq=False)
class Sheet:
    model: Model
    terms: Mapping[str, Terms]  # by setting, in the site's order
    rows: Prepared
    allow_rates: Sequence[float]  # of each row, among people the model has seen; else NaN
    positions: Mapping[str, range]  # of each setting's data fields in `rows`; none if necessary

    @cached_property
    def newcomer(self) -> dict[str, float]:
        """By setting, the probability for someone of whom nothing is known."""
        values = self.model.fold_in().probabilities(self.rows).tolist()
        return {setting: min(values[row] for row in its) for setting, its in self.positions.items()}

    @cached_property
    def ruled_out_by_policy(self) -> frozenset[str]:
        """What a person said elsewhere does not make up for these settings' bad facts."""
        return frozenset(
            setting
            for setting, probability in self.newcomer.items()
            if (terms := self.terms[setting]).has_serious_fact
            and probability < terms.threshold(caution=0)
        )


def prepare_sheet(site: str, terms: Mapping[str, Terms], model: Model, embed: Embed) -> Sheet:
    items: list[Item] = []
    positions = {}
    for setting, its_terms in terms.items():
        if not its_terms.placement.necessary:
            first = len(items)
            items += its_terms.items(site)
            positions[setting] = range(first, len(items))
    rows, rates = model.prepare(items, embed), model.allow_rates(items).tolist()
    return Sheet(model, terms, rows, rates, positions)

"""A site's settings under one revision of its policy, ready for one model to score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from consent_service.domain.terms import Terms
from recommender import Embed, Item, Model, Prepared


@dataclass(frozen=True, eq=False)
class Sheet:
    model: Model
    terms: Mapping[str, Terms]  # by setting, in the site's order
    rows: Prepared
    data_fields: Sequence[str]  # of each row
    positions: Mapping[str, range]  # of each setting's data fields in `rows`; none if necessary


def prepare_sheet(site: str, terms: Mapping[str, Terms], model: Model, embed: Embed) -> Sheet:
    items: list[Item] = []
    positions = {}
    for setting, its_terms in terms.items():
        if not its_terms.placement.necessary:
            first = len(items)
            items += its_terms.items(site)
            positions[setting] = range(first, len(items))
    data_fields = [item.data_field for item in items]
    return Sheet(model, terms, model.prepare(items, embed), data_fields, positions)

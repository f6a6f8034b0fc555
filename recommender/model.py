"""A trained model: what is known of settings and of people in general, and of nobody by name."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recommender import model_file
from recommender.adaptation import Adaptation, adapted_rows
from recommender.items import ABSENT, SLOTS, Embed, Floats, Indices, Item, Slot, describe, facts_of
from recommender.machine import base_and_slopes, product_sums
from recommender.model_file import FILE_NAME, ModelError
from recommender.person import Person
from recommender.population import Population
from recommender.prepared import Prepared
from recommender.traits import Scores, Traits

STARTER = Path(__file__).with_name("starter")
_FEWEST_FOR_A_RATE = 30


@dataclass(frozen=True, eq=False)
class Features:
    """The weights of one slot."""

    keys: Floats  # (features,), sorted
    vectors: Floats  # (features, columns)
    variances: Floats  # (features + 1,): see `Prepared.variances`; the last is for a new feature
    centre: Floats  # (dimensions,): the average wording
    from_wording: Floats  # (dimensions, columns): a new feature's vector
    tastes: Floats  # (dimensions, tastes): directions of wording along which people differ

    def look_up(self, slot: Slot) -> tuple[Floats, Floats, Floats]:
        """Each item's vector, variance and loadings on the tastes."""
        wording, stated = slot.around(self.centre), slot.keys != ABSENT
        vectors, variances = wording @ self.from_wording, stated * self.variances[-1]
        known = np.isin(slot.keys, self.keys)
        places = np.searchsorted(self.keys, slot.keys[known])
        vectors[known], variances[known] = self.vectors[places], self.variances[places]
        return vectors[slot.of_item], variances[slot.of_item], (wording @ self.tastes)[slot.of_item]


class _FoldsIn:
    population: Population
    traits: Traits

    def fold_in(
        self,
        scores: Scores | None = None,
        history: Prepared | None = None,
        allowed: ArrayLike = (),
        weights: ArrayLike = 1.0,
    ) -> Person:
        """Works a person out from their survey scores and choices (oldest first); stores nothing.

        `allowed` and `weights` have one entry per row of `history`. A weight is from 0 to 1.
        """
        scores = scores or {}
        traits, concern = self.traits.encode(scores), self.traits.concern(scores)
        return Person(self.population, traits, concern, history, allowed, weights)

    @property
    def usual_facts(self) -> Floats:
        """The average facts that it learned under: the neutral ones to fold a history in with."""
        return self.population.usual_facts


@dataclass(frozen=True, eq=False)
class Prior(_FoldsIn):
    """All of a model that scoring its prepared rows needs: a kilobyte or so."""

    version: str
    population: Population
    traits: Traits


@dataclass(frozen=True, eq=False)
class Model(_FoldsIn):
    orders: Indices  # (columns,): see `recommender.machine`
    features: dict[str, Features]
    population: Population
    traits: Traits
    name: str = "model"
    reads_kinds: bool = False  # it scores an item's `kind`, if given, in place of its wording
    start: "Model | None" = None  # with `adaptation`: see `recommender.adaptation`
    adaptation: Adaptation | None = None

    def __post_init__(self) -> None:
        if not all(np.isfinite(array).all() for array in self._arrays().values()):
            raise ModelError("the model holds weights that are not finite numbers")

    def prepare(self, items: Sequence[Item], embed: Embed) -> Prepared:
        """The items as rows to score or to fold in. This is the only step that embeds."""
        described = [item.kind or item for item in items] if self.reads_kinds else items
        slots = describe(described, embed)
        found = [self.features[name].look_up(slots[name]) for name in SLOTS]
        vectors, variances, tastes = zip(*found, strict=True)
        sums = product_sums(np.stack(vectors), self.orders.max())
        base, slopes = base_and_slopes(sums, self.orders)
        rows = Prepared.of(
            base + slopes @ self.population.mean,
            facts_of(items),
            np.column_stack([slots[name].keys[slots[name].of_item] for name in SLOTS]),
            np.column_stack(variances),
            np.hstack([slopes @ self.population.spread, *tastes]),
        )
        return adapted_rows(self, rows, items, embed) if self.start else rows

    def allow_rates(self, items: Sequence[Item]) -> Floats:
        """Of the decisions that it learned from on each item's kind; NaN if too few, or unknown."""
        if self.adaptation is None:
            return np.full(len(items), np.nan)
        places, counts = self.adaptation.look_up(items)
        return np.where(counts >= _FEWEST_FOR_A_RATE, self.adaptation.allow_rates[places], np.nan)

    @cached_property
    def prior(self) -> Prior:
        return Prior(self.version, self.population, self.traits)

    @cached_property
    def version(self) -> str:
        return f"{self.name}-{sha256(self.to_bytes()).hexdigest()[:8]}"

    def to_bytes(self) -> bytes:
        return model_file.encode(self._header(), self._arrays())

    @classmethod
    def from_bytes(cls, content: bytes) -> "Model":
        try:
            return cls._from_parts(*model_file.decode(content))
        except KeyError as error:
            raise ModelError(f"the model file lacks {error}") from error

    @classmethod
    def _from_parts(cls, header: dict[str, Any], arrays: dict[str, Any], at: str = "") -> "Model":
        def part(kind: type, name: str) -> dict[str, Floats]:
            return {field.name: arrays[f"{at}{name}.{field.name}"] for field in fields(kind)}

        start = header.get("start")
        return cls(
            arrays[f"{at}orders"],
            {name: Features(**part(Features, name)) for name in SLOTS},
            Population(**part(Population, "population")),
            Traits(**header["traits"]),
            header["name"],
            header.get("reads_kinds", False),
            start and cls._from_parts(start, arrays, f"{at}start."),
            start and Adaptation(**part(Adaptation, "adaptation")),
        )

    def save(self, folder: Path | str) -> None:
        path = Path(folder, FILE_NAME)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Written aside first, so that a failure leaves an earlier model whole.
        partial = path.with_suffix(".partial")
        partial.write_bytes(self.to_bytes())
        partial.replace(path)

    @classmethod
    def load(cls, folder: Path | str) -> "Model":
        try:
            return cls.from_bytes(Path(folder, FILE_NAME).read_bytes())
        except OSError as error:
            raise ModelError(f"cannot read {FILE_NAME}: {error.strerror}") from error

    @staticmethod
    @cache
    def starter() -> "Model":
        """The model that ships, trained on public studies."""
        return Model.load(STARTER)

    def _header(self) -> dict[str, Any]:
        # A version is a hash of the file, so a part that a model lacks must leave no trace there.
        optional = {"reads_kinds": self.reads_kinds, "start": self.start and self.start._header()}
        given = {name: value for name, value in optional.items() if value}
        return {"name": self.name, "traits": asdict(self.traits), **given}

    def _arrays(self) -> dict[str, Floats | Indices]:
        parts: dict[str, Any] = {**self.features, "population": self.population}
        arrays: dict[str, Floats | Indices] = {"orders": self.orders}
        if self.start:  # held whole, since a later release may ship another starter
            parts["adaptation"] = self.adaptation
            arrays |= {f"start.{name}": array for name, array in self.start._arrays().items()}
        return arrays | {
            f"{prefix}.{field.name}": getattr(part, field.name)
            for prefix, part in parts.items()
            for field in fields(part)
        }

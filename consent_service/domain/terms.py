"""A setting under one revision of its site's policy: all of the advice that is not personal."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod

from consent_service.domain.fact_wording import NO_POLICY, describe_facts
from consent_service.domain.facts import NO_FACTS, NOT_STATED, Facts, facts_about, stated_use
from consent_service.domain.placement import Placement
from consent_service.domain.settings import Quote, Setting, Use, use_of
from policy_analysis.analysis import Analysis, Evidence, Parameter
from recommender import FACTS, Item

# The share of the way from the threshold to certainty that each fact, at its worst, adds.
_FACT_WEIGHTS = {
    "sold": 0.35,
    "shared": 0.1,
    "advertising": 0.1,
    "retention": 0.25,
    "deletion": 0.15,
    "notice": 0.05,
}
_CAUTION_WEIGHT = 0.9
_ENOUGH_QUOTES = 3


@dataclass(frozen=True)
class Terms:
    setting: Setting
    placement: Placement
    field_facts: Mapping[str, Facts]  # by data field
    stated_use: Evidence | None = None
    parameters: Mapping[str, Parameter] | None = None  # None with no policy

    @cached_property
    def use(self) -> Use:
        return use_of(self.setting)

    @cached_property
    def facts(self) -> Facts:
        """The worst of each fact over the setting's data fields."""
        return {
            name: max((facts[name] for facts in self.field_facts.values()), key=lambda f: f.level)
            for name in FACTS
        }

    @cached_property
    def quotes(self) -> tuple[Quote, ...]:
        """All that counts against the setting, then a few others. Each sentence stands once."""
        against = [(name, f.evidence) for name, f in self.facts.items() if f.level > NOT_STATED]
        others = [("use", self.stated_use), *((name, f.evidence) for name, f in self.facts.items())]
        quotes: dict[Evidence, Quote] = {}
        for place, (name, found) in enumerate(against + others):
            if found and (place < len(against) or len(quotes) < _ENOUGH_QUOTES):
                quotes.setdefault(found, Quote(found.text, found.start, found.end, name))
        return tuple(quotes.values())

    @cached_property
    def summary(self) -> tuple[str, ...]:
        """What the policy says of the setting's data, in plain words."""
        return describe_facts(self.facts) if self.parameters is not None else (NO_POLICY,)

    @cached_property
    def _doubt(self) -> float:
        return 0.5 * prod(1 - _FACT_WEIGHTS[n] * max(f.level, 0) for n, f in self.facts.items())

    def threshold(self, caution: float) -> float:
        """One half, raised by bad facts and by the person's caution."""
        return 1 - self._doubt * (1 - _CAUTION_WEIGHT * caution)

    def worse_than(self, earlier: "Terms") -> list[str]:
        """The facts that have moved toward bad for some data field."""
        return [
            name
            for name in FACTS
            if any(
                facts[name].level > earlier.field_facts[data_field][name].level
                for data_field, facts in self.field_facts.items()
            )
        ]

    def items(self, site: str) -> list[Item]:
        """The model's rows: one for each data field."""
        setting, placement = self.setting, self.placement
        return [
            Item(
                purpose=setting.purpose,
                data_field=data_field,
                site=site,
                category=placement.category or setting.category,
                subcategory=setting.subcategory,
                recipient="third_party" if placement.third_party else "first_party",
                sensitive=setting.sensitive,
                facts={name: fact.level for name, fact in facts.items()},
            )
            for data_field, facts in self.field_facts.items()
        ]


class PolicyReader:
    """Gives settings their terms under one policy, or under none."""

    def __init__(self, analysis: Analysis | None) -> None:
        self._analysis = analysis
        # Sites repeat a few data fields and categories over up to thousands of settings.
        self._read: dict[tuple[str, str | None], tuple[Facts, Evidence | None]] = {}

    def terms(self, setting: Setting, placement: Placement) -> Terms:
        read = {
            name: self._about(name, placement.category) for name in setting.data_fields or ("",)
        }
        return Terms(
            setting,
            placement,
            {name: facts for name, (facts, _) in read.items()},
            next((use for _, use in read.values() if use), None),
            self._analysis.parameters if self._analysis else None,
        )

    def _about(self, data_field: str, category: str | None) -> tuple[Facts, Evidence | None]:
        if self._analysis is None:
            return NO_FACTS, None
        key = (data_field, category)
        if key not in self._read:
            self._read[key] = facts_about(self._analysis, *key), stated_use(self._analysis, *key)
        return self._read[key]

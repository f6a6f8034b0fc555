"""Terms and sheets as a few kilobytes, from which they are quick to make again."""

import zlib
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Raw, Struct, json, msgpack

from consent_service.domain.facts import Fact, Facts, Value
from consent_service.domain.placement import Placement
from consent_service.domain.settings import PolicyStatus, Quote, Setting, Use
from consent_service.domain.sheet import Sheet
from consent_service.domain.terms import Terms
from policy_analysis.analysis import Parameter, Statement
from recommender import Prepared, Prior
from recommender.items import Floats
from recommender.population import Population
from recommender.traits import Traits
from translations import LANGUAGES, Message, translate

T = TypeVar("T", bound=Hashable)

_WORDING = json.Encoder(enc_hook=str, order="deterministic")  # a built-in scenario has messages
_ROOT = Path(__file__).parents[2]
# All that decides how a setting is placed, which facts it has, and how they are worded and scored.
_SOURCES = (
    "consent_service/domain/*.py",
    "consent_service/services/packing.py",
    "consent_service/storage/format_1_analyses.py",
    "policy_analysis/**/*.py",
    "policy_analysis/network/weights/*",
    "recommender/*.py",
    "recommender/starter/*.safetensors",
    "translations/*.p[yo]",
)


@cache
def version() -> str:
    """Another with each change to those sources, so that nobody has to remember to raise it."""
    checksum = 0
    for path in sorted(path for pattern in _SOURCES for path in _ROOT.glob(pattern)):
        with path.open("rb") as file:
            while block := file.read(2**16):
                checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


class SiteTerms(NamedTuple):
    by_setting: Mapping[str, Terms]
    policy_status: PolicyStatus


class _Setting(Struct, array_like=True):
    """Each `int` is a place in one of the lists of `_SiteTerms`."""

    wording: Raw  # the setting, its placement and its use
    field_facts: dict[str, int]
    quotes: list[int]
    corrections: dict[str, bool]
    summary: list[int]
    values: dict[str, Any]
    worst_fact: str | None
    has_serious_fact: bool
    margin: float


class _SiteTerms(Struct, array_like=True):
    """Settings share most of their facts and quotes, so each is listed once."""

    policy_status: PolicyStatus
    policy_language: str | None
    policy_page: str | None
    parameters: dict[str, Parameter]
    messages: list[dict[str, str]]  # by language
    statements: list[Statement]
    facts: list[tuple[Value, float, int | None, int | None]]  # with its statement, then its days
    fact_sets: list[dict[str, int]]
    quotes: list[tuple[Quote, int | None]]  # with what the site says of it
    settings: list[_Setting]


class _Sheet(Struct, array_like=True):
    prior: Raw
    rows: tuple[tuple[int, ...], bytes]
    allow_rates: list[float]
    newcomer: dict[str, float]


class _List(dict[T, int]):
    def place(self, entry: T) -> int:
        return self.setdefault(entry, len(self))


def pack_terms(site: SiteTerms) -> bytes:
    messages, statements = _List[tuple[str, ...]](), _List[bytes]()
    facts, fact_sets, quotes = _List[Any](), _List[Any](), _List[Any]()

    def message(text: str) -> int:
        return messages.place(tuple(translate(text, language) for language in LANGUAGES))

    def fact(one: Fact) -> int:
        statement = statements.place(json.encode(one.statement)) if one.statement else None
        return facts.place((one.value, one.level, statement, one.days))

    def fact_set(its: Facts) -> int:
        return fact_sets.place(tuple((name, fact(one)) for name, one in its.items()))

    def quote(one: Quote) -> int:
        says = message(one.site_says) if one.site_says else None
        return quotes.place((replace(one, site_says=None), says))

    settings = [
        _Setting(
            Raw(_WORDING.encode((terms.setting, terms.placement, terms.use))),
            {data_field: fact_set(its) for data_field, its in terms.field_facts.items()},
            list(map(quote, terms.quotes)),
            dict(terms.corrections),
            list(map(message, terms.summary)),
            terms.values,
            terms.worst_fact,
            terms.has_serious_fact,
            terms.margin,
        )
        for terms in site.by_setting.values()
    ]
    first = next(iter(site.by_setting.values()), None)
    parameters = first.parameters if first else {}
    packed = _SiteTerms(
        site.policy_status,
        first.policy_language if first else None,
        first.policy_page if first else None,
        # A limit that is failed shows one quote.
        {name: replace(one, evidence=one.evidence[:1]) for name, one in parameters.items()},
        [dict(zip(LANGUAGES, texts, strict=True)) for texts in messages],
        [json.decode(one, type=Statement) for one in statements],
        list(facts),
        list(map(dict, fact_sets)),
        list(quotes),
        settings,
    )
    return zlib.compress(json.encode(packed))


def unpack_terms(content: bytes) -> SiteTerms:
    site = json.decode(zlib.decompress(content), type=_SiteTerms)
    messages = [Message.of(texts.__getitem__) for texts in site.messages]
    facts = [
        Fact(value, level, None if statement is None else site.statements[statement], days)
        for value, level, statement, days in site.facts
    ]
    fact_sets = [{name: facts[at] for name, at in one.items()} for one in site.fact_sets]
    quotes = [
        q if says is None else replace(q, site_says=messages[says]) for q, says in site.quotes
    ]
    by_setting = {}
    for one in site.settings:
        setting, placement, use = _wording(bytes(one.wording))
        terms = by_setting[setting.id] = Terms(
            setting,
            placement,
            {data_field: fact_sets[at] for data_field, at in one.field_facts.items()},
            site.policy_status,
            tuple([quotes[at] for at in one.quotes]),
            site.parameters,
            one.corrections,
            site.policy_language,
            site.policy_page,
        )
        # Its cached properties, which would take ten times as long to work out as to read.
        vars(terms).update(
            use=use,
            summary=tuple([messages[at] for at in one.summary]),
            values=one.values,
            worst_fact=one.worst_fact,
            has_serious_fact=one.has_serious_fact,
            margin=one.margin,
        )
    return SiteTerms(by_setting, site.policy_status)


def pack_sheet(sheet: Sheet) -> bytes:
    """Without its terms."""
    model, table = sheet.model, sheet.rows.table
    population = {name: _packed_array(array) for name, array in vars(model.population).items()}
    prior = Raw(msgpack.encode((model.version, population, model.traits)))
    packed = _Sheet(prior, _packed_array(table), list(sheet.allow_rates), dict(sheet.newcomer))
    return zlib.compress(msgpack.encode(packed))


def unpack_sheet(content: bytes, terms: Mapping[str, Terms]) -> Sheet:
    sheet = msgpack.decode(zlib.decompress(content), type=_Sheet)
    rows = Prepared(_array(*sheet.rows))
    return Sheet(_prior(bytes(sheet.prior)), terms, rows, sheet.allow_rates, sheet.newcomer)


@lru_cache(maxsize=2048)  # sites take much of their wording from their platform
def _wording(content: bytes) -> tuple[Setting, Placement, Use]:
    return json.decode(content, type=tuple[Setting, Placement, Use])


@lru_cache(maxsize=2048)
def _prior(content: bytes) -> Prior:
    name, population, traits = msgpack.decode(content)
    arrays = {field: _array(*array) for field, array in population.items()}
    return Prior(name, Population(**arrays), Traits(**traits))


def _packed_array(array: Floats) -> tuple[tuple[int, ...], bytes]:
    return np.shape(array), np.asarray(array, "<f8").tobytes()


def _array(shape: tuple[int, ...], content: bytes) -> Floats:
    return np.frombuffer(content, "<f8").reshape(shape)

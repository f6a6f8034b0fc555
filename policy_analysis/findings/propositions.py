"""Users' own parameters: propositions set against a policy's units (Alkoby and Hirschprung 2025).

The paper asks an entailment model about every pair. Here a unit is about a proposition when their
vectors are close and it has the proposition's telling words, and its statements tell whether it
agrees or denies.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from policy_analysis.analysis import Parameter, Statement
from policy_analysis.document import Block, Document
from policy_analysis.extract.language import language_of as detect_language
from policy_analysis.findings.definitions import Claim, Definition
from policy_analysis.findings.parameters import MOST_QUOTES, SILENT, any_of
from policy_analysis.languages import Language, language_of
from policy_analysis.network.runtime import Array, Network
from policy_analysis.network.words import WordIndex, words_of
from policy_analysis.questions.model import question_model
from policy_analysis.statements import LIKELY, ReadUnit, read_units
from policy_analysis.taxonomy import ACTS

# The closeness at which a unit is as likely as not to be about a proposition.
_EVEN, _EVEN_IN_TRANSLATION, _EVEN_WITH_MENTIONS = 0.58, 0.46, 0.15
_STEEPNESS = 14
_WORDS_SHARE = 0.6
_COMMON_PIECES = 6000


@dataclass(frozen=True)
class _Match:
    read: ReadUnit
    agrees: bool
    probability: float
    weak: bool


def own_parameters(
    definitions: Mapping[str, Definition],
    units: Sequence[ReadUnit],
    network: Network,
    language: Language,
) -> Iterator[tuple[str, Parameter]]:
    if not units:
        yield from ((name, SILENT) for name in definitions)
    elif definitions:
        policy = _Policy(units, network, language)
        for name, definition in definitions.items():
            verdicts = {
                value: _verdict(list(policy.matches(claim)))
                for value, claim in definition.claims.items()
            }
            yield name, verdicts.get(None) or any_of({str(v): one for v, one in verdicts.items()})


class _Policy:
    def __init__(self, units: Sequence[ReadUnit], network: Network, language: Language) -> None:
        self._units, self._network, self._language = units, network, language
        self._texts = [read.unit.text.lower() for read in units]
        self._words = WordIndex(self._texts, network)
        self._vectors = np.array([read.vector for read in units])

    def matches(self, claim: Claim) -> Iterator[_Match]:
        propositions = [_read(text, self._network) for text in claim.propositions]
        closeness = np.array(list(map(self._closeness, propositions)))
        is_own_language = (
            language_of(detect_language(" ".join(claim.propositions))) == self._language
        )
        even = _EVEN if is_own_language else _EVEN_IN_TRANSLATION
        even = _EVEN_WITH_MENTIONS if claim.mentions else even
        chances = 1 / (1 + np.exp(_STEEPNESS * (even - closeness.max(axis=0))))
        for row in np.flatnonzero(chances >= LIKELY).tolist():
            read, text = self._units[row], self._texts[row]
            if _asserts_nothing(read) or not claim.admits(text, self._texts[max(row - 1, 0)]):
                continue
            nearest = propositions[closeness[:, row].argmax()]
            denies = _denies(read, nearest, self._language)
            agrees = denies == _denies(nearest, nearest, self._language)
            yield _Match(read, agrees, round(float(chances[row]), 2), claim.is_weak(text))

    def _closeness(self, proposition: ReadUnit) -> Array:
        words = words_of(proposition.unit.text)
        # The commonest words of all languages have the lowest ids.
        ranks = np.array([max(self._network.tokenizer.ids(word), default=0) for word in words])
        weights = question_model().rarities(words) * (ranks / _COMMON_PIECES).clip(max=1)
        covered = weights @ self._words.matches(words)[1] / max(weights.sum(), 1e-6)
        return _WORDS_SHARE * covered + (1 - _WORDS_SHARE) * (self._vectors @ proposition.vector)


@cache
def _read(proposition: str, network: Network) -> ReadUnit:
    blocks = (Block("paragraph", 0, len(proposition)),)
    units = read_units(Document("ok", proposition, None, blocks), network)
    return max(units, key=lambda read: len(read.unit.text))


def _asserts_nothing(read: ReadUnit) -> bool:
    is_title = read.unit.kind == "heading" or read.unit.text.endswith("?")
    return not read.statements and (is_title or max(map(read.mentions, ACTS)) >= LIKELY)


def _denies(read: ReadUnit, proposition: ReadUnit, language: Language) -> bool:
    """By its statement that is most like the proposition's."""

    def likeness(statement: Statement) -> int:
        return sum(
            (statement.act == other.act)
            + 2 * len(statement.data.keys() & other.data.keys())
            + len(statement.purposes.keys() & other.purposes.keys())
            for other in proposition.statements
        )

    if read.statements:
        return not max(read.statements, key=likeness).does
    return re.search(rf"\b(?:{language.negation})\b", read.unit.text.lower()) is not None


def _verdict(matches: list[_Match]) -> Parameter:
    """One assertion outweighs denials, unless it is weak."""
    if any(not match.agrees and not match.weak for match in matches):
        matches = [match for match in matches if not match.weak]
    matches.sort(key=lambda match: (not match.agrees, -match.probability))
    if not matches:
        return SILENT
    best = matches[0]
    quotes = [match.read.unit.quote for match in matches if match.agrees == best.agrees]
    return Parameter(best.agrees, best.probability, tuple(quotes[:MOST_QUOTES]))

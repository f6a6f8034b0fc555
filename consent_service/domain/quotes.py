"""The policy's own words for a setting. No quote is better than a wrong one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from consent_service.domain.bearing import Bearing, Subject
from consent_service.domain.facts import FACTS, NOT_STATED, Facts
from consent_service.domain.settings import Quote
from policy_analysis.analysis import Evidence, Statement

MOST_WORDS = 60
_ENOUGH = 3
_OWN_PASSAGES = 2
_FITS = 0.55  # the least score of a passage about the setting
_SURE_PROMISE = 0.8
_TELLING_ACTS = {"collect": 0.1, "use": 0.1, "share": 0.1, "keep": 0.0, "choice": -0.05}
_FRAGMENT = 6  # words
_WORD = re.compile(r"\S+")


def own_passages(subjects: Sequence[Subject], statements: Sequence[Statement]) -> list[Statement]:
    """Where the policy speaks of this very setting, best first."""
    scored = [(max(_fit(subject, one) for subject in subjects), one) for one in statements]
    ranked = sorted((pair for pair in scored if pair[0] >= _FITS), key=lambda pair: -pair[0])
    distinct: dict[str, Statement] = {}
    for _, statement in ranked:
        distinct.setdefault(statement.evidence[0].text, statement)
    return list(distinct.values())[:_OWN_PASSAGES]


def choose_quotes(
    facts: Facts, costly: Iterable[str], passages: Sequence[Statement], text: str
) -> tuple[Quote, ...]:
    """What counts most against the setting, its own passage, all else against it, a few others."""
    against = [(name, facts[name].statement) for name in costly]
    against.sort(key=lambda pair: -FACTS[pair[0]].weight * facts[pair[0]].level)
    own = [("use", statement) for statement in passages]
    needed = [*against[:1], *own[:1], *against[1:]]
    quotes: dict[str, Quote] = {}
    for place, (name, statement) in enumerate([*needed, *own[1:], *_promises(facts)]):
        if statement and (place < len(needed) or len(quotes) < _ENOUGH):
            quotes.setdefault(statement.evidence[0].text, quote_of(statement, name, text))
    return tuple(quotes.values())


def quote_of(statement: Statement, fact: str, text: str) -> Quote:
    """A fragment comes with its introduction if that is near, and a long unit is cut short."""
    unit = statement.evidence[0]
    start, end = unit.start, unit.end
    if len(unit.text.split()) < _FRAGMENT and len(statement.evidence) > 1:
        earlier = statement.evidence[1].start
        start = earlier if len(text[earlier:end].split()) <= MOST_WORDS else start
    return excerpt(Evidence(text[start:end], start, end), fact, statement.focus)


def excerpt(whole: Evidence, fact: str, focus: int = 0) -> Quote:
    """From its start, unless the offset `focus` would then be cut off."""
    words = list(_WORD.finditer(whole.text))
    at = sum(whole.start + word.end() <= focus for word in words)
    first = 0 if at < MOST_WORDS - 10 else min(at - MOST_WORDS // 2, len(words) - MOST_WORDS)
    kept = words[max(first, 0) :][:MOST_WORDS]
    start, end = kept[0].start(), kept[-1].end()
    return Quote(whole.text[start:end], whole.start + start, whole.start + end, fact)


def _promises(facts: Facts) -> Iterator[tuple[str, Statement]]:
    for name in ("sold", "ai_training", "deletion", "retention", "shared", "advertising"):
        fact, statement = facts[name], facts[name].statement
        if not statement or fact.level >= NOT_STATED:
            continue
        is_plain = statement.is_unlimited and len(statement.evidence) == 1
        is_sure = statement.probability * statement.generality >= _SURE_PROMISE
        if (is_plain and is_sure) or (fact.days and not statement.is_unlimited):
            yield name, statement


def _fit(subject: Subject, statement: Statement) -> float:
    bearing = subject.bearing(statement)
    if bearing <= Bearing.GENERAL or statement.act not in _TELLING_ACTS:
        return 0
    purposes, data = statement.purposes, statement.data
    for_purpose = max((purposes.get(purpose, 0) for purpose in subject.purposes), default=0)
    for_data = max(
        (data.get(kind, 0) for kind in subject.distinctive_data or subject.data), default=0
    )
    if bearing == Bearing.VENDOR:
        certainty = 1.5
    elif subject.distinctive_data:
        certainty = for_data + 0.1 * for_purpose - 0.04 * len(data.keys() - subject.data)
    else:
        certainty = for_purpose + 0.05 * for_data - 0.1 * len(purposes.keys() - subject.purposes)
    words = len(statement.evidence[0].text.split())
    flaws = (
        words < _FRAGMENT,
        words > MOST_WORDS,
        len(statement.evidence) > 1,
        bool(statement.vendors and not subject.vendors),
        statement.audience != "everyone",
    )
    doubt = 0.3 * (1 - statement.probability) + 0.06 * sum(flaws)
    return certainty + _TELLING_ACTS[statement.act] - doubt

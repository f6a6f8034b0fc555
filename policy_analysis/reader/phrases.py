"""Key phrases by variable-length phrase finding (Kim and Chan 2004), and a pull quote.

A phrase grows word by word while its Piatetsky-Shapiro correlation with the next word,
P(both) - P(phrase) P(word), stays high.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from policy_analysis.analysis import Evidence
from policy_analysis.document import Block
from policy_analysis.languages import Language
from policy_analysis.units.sentences import split_sentences

_KEPT_SHARE = 0.15
_LONGEST = 5
# Scripts written without spaces are read a character at a time, and cut only between runs.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(
    rf"[{_UNSPACED}]\p{{M}}*|[\w--[{_UNSPACED}]]+(?:[-'’./@][\w--[{_UNSPACED}]]+)*", regex.V1
)
_UP_TO_FULL_STOP = regex.compile(r"[^。！？]+[。！？]?")
_WHOLE = regex.compile(r"[\p{Lu}\p{Lo}].*[.!。！।][\"”’)]?")
_COMPANY = frozenset(_WORD.findall("inc llc ltd llp plc corp co limited gmbh ag ab b.v s.a sas sa"))
_FUNCTION_WORDS = frozenset(
    _WORD.findall(
        """about above after also always any applicable because been before being below between both
        certain could does each either example following from have however http https including
        include includes into just like more most must only other otherwise please provide provided
        same shall should some such than that their them then there these they this those through
        time under unless until upon used uses using we’ll what when where whether which while will
        with within without would you’re your nous vous votre dans pour avec sont être leur ainsi
        cette notre notamment peut oder eine einer einen einem sind werden wird nicht ihre ihrer
        ihren dass auch durch diese dieser unsere unserer unseren deine deiner deinen para como
        sobre"""
    )
)
_PARTICLES = frozenset("的了和与或在是您我们将会等及对为以其中のはをにがとでもるたてし")

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class KeyPhrase:
    start: int
    end: int
    words: Phrase
    score: float


def key_phrases(text: str, blocks: Sequence[Block]) -> list[KeyPhrase]:
    """Every occurrence in running text of the best phrases, in order."""
    runs = [run for block in blocks if _is_running(block) for run in _runs(text, block)]
    places: dict[Phrase, list[tuple[int, int]]] = defaultdict(list)
    for words, grown in _grow(runs):
        places[words].append(grown)
    # Longer phrases say more, and the logarithm keeps "personal data" from winning every time.
    scores = {
        words: math.log(len(at)) * math.log(_size("".join(words))) for words, at in places.items()
    }
    repeated = sorted(
        (words for words in scores if scores[words]), key=lambda words: -scores[words]
    )
    kept = repeated[: math.ceil(len(places) * _KEPT_SHARE)]
    found = [KeyPhrase(*place, words, scores[words]) for words in kept for place in places[words]]
    return sorted(found, key=lambda phrase: phrase.start)


def emphasised(phrases: Sequence[KeyPhrase], blocks: Sequence[Block]) -> list[KeyPhrase]:
    """For each section, the phrase most typical of it, or two if it is long. None is used twice."""
    starts = [0, *(block.start for block in blocks if block.kind == "heading"), blocks[-1].end]
    totals = Counter(phrase.words for phrase in phrases)
    chosen: dict[Phrase, KeyPhrase] = {}
    pending = list(reversed(phrases))
    for start, end in pairwise(starts):
        section = []
        while pending and pending[-1].start < end:
            section.append(pending.pop())
        counts = Counter(phrase.words for phrase in section)
        section.sort(key=lambda p: -p.score * counts[p.words] / math.sqrt(totals[p.words]))
        wanted = len(chosen) + (2 if end - start > 700 else 1)
        for phrase in section:
            if len(chosen) < wanted:
                chosen.setdefault(phrase.words, phrase)
    return list(chosen.values())


def pull_quote(
    text: str,
    blocks: Sequence[Block],
    language: Language,
    phrases: Sequence[KeyPhrase],
    telling: Collection[int],
) -> Evidence | None:
    """The whole sentence, of a length to stand alone, with the weightiest key phrases. One that
    starts at an offset in `telling` comes first."""
    scores = {phrase.start: phrase.score for phrase in phrases}
    sentences = [
        Evidence(match[0], *match.span())
        for block in blocks
        if block.kind == "paragraph"
        for span in split_sentences(text, language, block.start, block.end)
        for match in _UP_TO_FULL_STOP.finditer(text, *span)
        if 60 <= _size(match[0]) <= 220 and _WHOLE.fullmatch(match[0])
    ]

    def score(sentence: Evidence) -> tuple[bool, float]:
        weights = (scores.get(at, 0) for at in range(sentence.start, sentence.end))
        return sentence.start in telling, sum(weights)

    return max(sentences, key=score, default=None) if phrases else None


def _is_running(block: Block) -> bool:
    return block.kind != "heading" and not block.navigation


def _runs(text: str, block: Block) -> Iterator[list[regex.Match[str]]]:
    """Words with nothing but a space between them: no phrase crosses punctuation."""
    run: list[regex.Match[str]] = []
    for word in _WORD.finditer(text, block.start, block.end):
        if run and text[run[-1].end() : word.start()].strip():
            yield run
            run = []
        run.append(word)
    yield run


def _grow(runs: Sequence[list[regex.Match[str]]]) -> Iterator[tuple[Phrase, tuple[int, int]]]:
    folded = [tuple(word[0].casefold() for word in run) for run in runs]
    distinct = set(folded)  # a clause that is repeated word for word counts once
    counts = Counter(
        words[start : start + size]
        for words in distinct
        for size in range(1, _LONGEST + 2)
        for start in range(len(words) - size + 1)
    )
    total = sum(map(len, distinct))

    def correlated(phrase: Phrase) -> bool:
        both = counts[phrase] / total
        correlation = both - counts[phrase[:-1]] * counts[phrase[-1:]] / total**2
        # High: more than one occurrence above chance, and a good part of the shorter phrase's.
        return correlation * total > max(1, 0.3 * counts[phrase[:-1]] * (len(phrase) > 2))

    for run, words in zip(runs, folded, strict=True):
        start = 0
        while start < len(words):
            end = start + 1
            if _has_meaning(words[start]):
                while end < len(words) and correlated(words[start : end + 1]):
                    end += 1
            phrase = words[start:end]
            # What is still growing at the limit is a stock clause, not a phrase.
            if 1 < len(phrase) <= _LONGEST and _COMPANY.isdisjoint(words[start : end + 1]):
                while not _has_meaning(phrase[-1]):
                    phrase = phrase[:-1]
                if len(phrase) > 1:
                    yield phrase, (run[start].start(), run[start + len(phrase) - 1].end())
            start = end


def _has_meaning(word: str) -> bool:
    """In most alphabets the shortest words only join the others."""
    if len(word) == 1 and _size(word) > 2:
        return word not in _PARTICLES
    return len(word) > 3 and word not in _FUNCTION_WORDS and not regex.search(r"[\d./@]", word)


def _size(text: str) -> int:
    """In bytes, which are comparable between scripts."""
    return len(text.encode())

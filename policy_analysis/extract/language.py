"""Which language a text is in."""

import re
from collections import defaultdict

from gcld3 import NNetLanguageIdentifier

_SAMPLES, _SAMPLE_CHARACTERS = 5, 240
_OTHER_CODES = {"iw": "he", "fil": "tl"}
# The network needs a few sentences. In less, these words tell more: no neighbour has them.
_OWN_WORDS = {
    "en": re.compile(r"\b(?:the|you|your|our|and|with|this|that|not|any|never|sells?|collects?)\b"),
    "de": re.compile(r"\b(?:wir|ihre[nr]?|und|nicht|keine|unsere[nr]?)\b"),
    "fr": re.compile(r"\b(?:nous|vous|votre|données|aucune?)\b"),
}
_SHORT = 150  # characters


def language_of(text: str) -> str | None:
    """The ISO 639-1 code of the language that most of `text` is in."""
    if len(text) < _SHORT:
        found = [code for code, words in _OWN_WORDS.items() if words.search(text.lower())]
        if len(found) == 1:
            return found[0]
    identifier = NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=4 * _SAMPLE_CHARACTERS)
    votes: defaultdict[str, float] = defaultdict(float)
    for start in range(0, len(text), max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES + 1)):
        sample = text[start : start + _SAMPLE_CHARACTERS]
        if any(map(str.isalpha, sample)):
            verdict = identifier.FindLanguage(sample)
            votes[verdict.language.partition("-")[0]] += verdict.probability * len(sample)
        if max(votes.values(), default=0) > _SAMPLES * _SAMPLE_CHARACTERS / 2:
            break  # the rest cannot outvote it
    code = max(votes, key=votes.__getitem__, default="und")
    return None if code == "und" else _OTHER_CODES.get(code, code)

"""Mends slips in a question, which the network would read as other words."""

import re
from collections.abc import Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from policy_analysis.network.inputs import Tokenizer

_WORD = re.compile(r"[^\W\d_]{4,30}")
_FAMILIAR = 4  # training questions that a correction must stand in


def respell(question: str, word_counts: Mapping[str, int], tokenizer: Tokenizer) -> str:
    """A word that neither questions nor the tokenizer know becomes a common one, one edit away."""

    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in word_counts or min(len(tokenizer.ids(w)) for w in (word, word.title())) == 1:
            return found[0]
        near = process.extract(word, word_counts.keys(), scorer=OSA.distance, score_cutoff=1)
        known = [one for one, *_ in near if one[0] == word[0] and word_counts[one] >= _FAMILIAR]
        return max(known, key=word_counts.__getitem__, default=found[0])

    return _WORD.sub(mended, question)

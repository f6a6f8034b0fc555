"""What a setting is really about. Its wording counts as much as its declared category."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from consent_service.domain import vocabulary
from consent_service.domain.settings import Setting
from consent_service.domain.vocabulary import plain_words

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

# Cosine similarity to an example purpose; unrelated phrases stay under about 0.35.
_ALIKE = 0.55
# A purpose's title runs to a colon, the end of a sentence, or what it says that it remembers.
_TITLE_END = re.compile(
    r"[:;(]|\.\s|\b(?:whether|including|such as)\b|"
    r"\b(?:choice|consent|preference)s? (?:about|for|on|to)\b",
    re.IGNORECASE,
)
_ITALIAN_AD = re.compile(r"\bad(?= [aeiouh])", re.IGNORECASE)  # "to", before a vowel
_EXAMPLES = [
    (category, example)
    for category, examples in vocabulary.EXAMPLE_PURPOSES.items()
    for example in examples
]


@dataclass(frozen=True)
class Placement:
    category: str | None  # one of the five with a meaning, or None when nothing fits
    sale: bool
    third_party: bool
    # What this person must have allowed elsewhere before the model may allow the setting.
    risks: frozenset[str]

    @property
    def necessary(self) -> bool:
        return self.category == "necessary"

    @property
    def advertising(self) -> bool:
        return self.category == "advertising"


def place(setting: Setting, embed: Embed) -> Placement:
    wording = _wording(setting)
    category = _category(setting, wording, embed)
    sale = setting.sale or _names_sale(setting, wording)
    third_party = (
        sale
        or not vocabulary.FIRST_PARTY.match(plain_words(setting.recipient))
        or bool(vocabulary.SHARING.search(wording))
    )
    risks = _data_risks(setting)
    if category == "advertising":
        # A yes to the site's own newsletter says nothing of other companies' advertising.
        risks |= {"advertising", "advertising:third_party"} if third_party else {"advertising"}
    if sale:
        risks.add("sale")
    if category is None or setting.unconfirmed:
        risks.add(f"unplaced:{plain_words(setting.category)}")
    return Placement(category, sale, third_party, frozenset(risks))


def category_by_wording(text: str, embed: Embed) -> str | None:
    """The category that `text` names or resembles. Never `necessary`: that must be declared."""
    return _named_category(plain_words(text)) or _nearest_category(text, embed)


def wrongly_necessary(setting: Setting) -> bool:
    """Whether the setting is marked necessary although it is advertising or a sale.

    Its id, subcategory and title say what it is. A description may mention advertising, as that
    of the cookie that holds a person's choices does.
    """
    if not _declared_necessary(setting):
        return False
    title = _ITALIAN_AD.sub("", _TITLE_END.split(setting.purpose)[0])
    names, affirmed = (
        vocabulary.DISCLAIMED.sub("", _wording(each))
        for each in (replace(setting, purpose=title), setting)
    )
    return setting.sale or _names_sale(setting, affirmed) or _named_category(names) == "advertising"


def _declared_necessary(setting: Setting) -> bool:
    return bool(vocabulary.NECESSARY.match(plain_words(setting.category)))


def _wording(setting: Setting) -> str:
    parts = (setting.id, setting.category, setting.subcategory, setting.purpose, setting.recipient)
    return "; ".join(map(plain_words, parts))


def _names_sale(setting: Setting, wording: str) -> bool:
    labels = {plain_words(label) for label in (setting.id, setting.category, setting.subcategory)}
    return "sale" in labels or bool(vocabulary.SALE.search(wording))


def _category(setting: Setting, wording: str, embed: Embed) -> str | None:
    if _declared_necessary(setting):
        return "necessary"
    named, nearest = _named_category(wording), _nearest_category(setting.purpose, embed)
    if "advertising" in (named, nearest):
        return "advertising"
    declared = _named_category(plain_words(setting.category))
    # Words such as "feature" and "account" are too common to vouch for a purpose by themselves.
    return declared or (nearest if named == "functional" else named or nearest)


def _named_category(words: str) -> str | None:
    return next(
        (name for name, found in vocabulary.CATEGORIES.items() if found.search(words)), None
    )


def _nearest_category(text: str, embed: Embed) -> str | None:
    vectors = embed([text, *(example for _, example in _EXAMPLES)])
    similarity = vectors[1:] @ vectors[0]
    return _EXAMPLES[similarity.argmax()][0] if similarity.max() >= _ALIKE else None


def _data_risks(setting: Setting) -> set[str]:
    labels = (*setting.data_fields, setting.purpose, setting.category, setting.subcategory)
    texts = [plain_words(label) for label in labels]
    risks = {
        f"sensitive:{kind}"
        for kind, found in vocabulary.SENSITIVE.items()
        if any(map(found.search, texts))
    }
    if setting.sensitive and not risks:
        risks.add("sensitive:other")
    # The fields say how exact a location is; the purpose speaks only where they name no place.
    fields = texts[: len(setting.data_fields)]
    speaking = fields if any(map(vocabulary.DATA_TYPES["location"].search, fields)) else texts
    located = filter(vocabulary.LOCATION.search, speaking)
    if any(vocabulary.PRECISE.search(t) or not vocabulary.COARSE.search(t) for t in located):
        risks.add("precise_location")
    return risks

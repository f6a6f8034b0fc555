"""From the names that platforms give their purposes to settings, and back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from consent_service.domain import vocabulary
from consent_service.domain.settings import Setting
from consent_service.domain.vocabulary import plain_words

UNKNOWN = "unknown"
MAX_WORDING = 500

# Strictest first. "Necessary" is only a name here: it takes a platform's lock to make it so.
_FAMILIAR = {
    "advertising": r"ads?|advertising|advertisements?|marketing|(re)?targeting|remarketing|"
    r"social( media)?|werbung|publicite|publicidad",
    "analytics": r"analytics?|statistics?|stats|measurement|performance|statistik(en)?|"
    r"statistiques|analyse|analytiques?",
    "personalization": r"personali[sz]ation|experience|recommendations",
    "functional": r"functional(ity)?|preferences?|security|styling|live ?chat|funktional|"
    r"(strictly )?necessary|essential|required|fonctionnels?|sicherheit|securite",
}
_STRICTEST_FIRST = ("advertising", UNKNOWN, "analytics", "personalization", "functional")
_BETWEEN_NAMES = re.compile(r"[,;/&+]| (?:and|und|et) ", re.IGNORECASE)
_NAMED_DATA = {
    "location": vocabulary.LOCATION,
    "email address": re.compile(r"\b(e ?mail|newsletter)"),
}


def familiar_category(*names: str) -> str:
    """The strictest category among those that `names` are usual words for."""
    return strictest(_familiar(name) for name in names)


def strictest(categories: Iterable[str]) -> str:
    return min(categories, key=_STRICTEST_FIRST.index, default=UNKNOWN)


def banner_setting(
    name: str,
    category: str,
    title: str = "",
    description: str = "",
    *,
    subcategory: str = "",
    service: bool = False,
    platform: Mapping[str, Any] | None = None,
) -> Setting:
    """A cookie banner's switch. Banners state neither data nor recipient, so both are assumed."""
    title, description = _without_markup(title) or name, _without_markup(description)
    purpose = f"{title}: {description}" if description else title
    words = plain_words(f"{subcategory} {purpose}")
    fields = ["cookies"]
    if category not in ("necessary", "functional"):
        fields.append("browsing activity")
    fields += [field for field, pattern in _NAMED_DATA.items() if pattern.search(words)]
    # A service with a name of its own is nearly always somebody else's.
    outside = category in ("advertising", UNKNOWN) or (service and category != "necessary")
    return Setting(
        id=name,
        purpose=purpose[:MAX_WORDING],
        category=category,
        data_fields=tuple(fields),
        recipient="third_party" if outside else "first_party",
        subcategory=subcategory,
        platform={"label": title[:MAX_WORDING], **(platform or {})},
    )


def merged(settings: Iterable[Setting]) -> list[Setting]:
    """Settings of one id become one, which asks for all that any of them does."""
    by_id: dict[str, Setting] = {}
    for new in settings:
        first = by_id.get(new.id, new)
        by_id[new.id] = replace(
            first,
            category=new.category if first.category == "necessary" else first.category,
            data_fields=tuple(dict.fromkeys(first.data_fields + new.data_fields)),
            recipient=new.recipient if first.recipient == "first_party" else first.recipient,
            sensitive=first.sensitive or new.sensitive,
        )
    return list(by_id.values())


def categories_of(setting: Setting) -> tuple[str, ...]:
    """The categories that a setting counts under on a platform that it was not imported from."""
    names = f"{setting.id}; {setting.subcategory}"
    return _categories(setting.category, names, setting.purpose, setting.sale, setting.unconfirmed)


def category_switches(setting: Setting, switch_of: Mapping[str, str]) -> tuple[str, ...]:
    """A setting's switches on a platform with fixed ones. What cannot be placed is advertising."""
    if setting.id in switch_of.values():
        return (setting.id,)
    found = (switch_of.get(name, switch_of["advertising"]) for name in categories_of(setting))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=8192)
def _categories(
    category: str, names: str, purpose: str, sale: bool, unconfirmed: bool
) -> tuple[str, ...]:
    listed = _listed("; ".join(("" if unconfirmed else category, names, purpose.split(":")[0])))
    category, wording = plain_words(category), plain_words(f"{names}; {purpose}")
    if vocabulary.NECESSARY.match(category):
        return ("necessary",)
    declared, worded = (
        next((name for name, found in vocabulary.CATEGORIES.items() if found.search(text)), None)
        for text in (category, wording)
    )
    home = UNKNOWN if unconfirmed else declared or worded or UNKNOWN
    advertising = ["advertising"] if sale or worded == "advertising" else []
    return tuple(dict.fromkeys((home, *listed, *advertising)))


def _listed(names: str) -> list[str]:
    """The categories among names such as "Google Analytics; statistics and marketing"."""
    parts = map(plain_words, _BETWEEN_NAMES.split(names))
    found = ("analytics" if part.endswith(" analytics") else _familiar(part) for part in parts)
    return [category for category in found if category != UNKNOWN]


def _familiar(name: str) -> str:
    words = plain_words(name).removesuffix(" cookies")
    return next((key for key, usual in _FAMILIAR.items() if re.fullmatch(usual, words)), UNKNOWN)


def _without_markup(text: str) -> str:
    from selectolax.lexbor import LexborHTMLParser  # advice alone should not load it

    page = LexborHTMLParser(text[: 10 * MAX_WORDING])
    for badge in page.css(".pm__badge"):  # vanilla-cookieconsent's "Always enabled"
        badge.decompose()
    return " ".join(page.text(separator=" ").split())

"""c15t: five fixed categories, of which a site shows some."""

from consent_service.domain.settings import Setting
from consent_service.platforms.node import Computed, Node
from consent_service.platforms.panel import Panel
from consent_service.platforms.purposes import banner_setting, category_switches

_CATEGORIES = {
    "necessary": ("necessary", "Strictly necessary", "Keep the site working"),
    "functionality": ("functional", "Functionality", "Remember your settings and enable features"),
    "measurement": ("analytics", "Analytics", "Count visits and measure how the site is used"),
    "experience": ("personalization", "Experience", "Adapt the site and its content to you"),
    "marketing": ("advertising", "Marketing", "Show you personalised advertisements"),
}
_SWITCH_OF = {category: name for name, (category, _, _) in _CATEGORIES.items()}
_LISTS = ("consentCategories", "initialConsentCategories", "initialGDPRTypes", "categories")
KEYS = (*_LISTS[:-1], "scripts", "store", "options")


def read(config: Node) -> list[Setting]:
    options = config.get("options") or config
    store = options.get("store")
    listed = options.get(*_LISTS) or store.get(*_LISTS)
    # c15t also shows the category of every script that it loads.
    scripts = (options.get("scripts") or store.get("scripts")).elements()
    for script in scripts:
        if isinstance(script.value, Computed) and not listed:
            raise script.error("")
    shown = [pair for script in scripts for pair in _conditions(script.get("category"))]
    if listed or not shown:
        shown = (listed or options.listing(*_LISTS)).named("name") + shown
    for name, entry in shown:
        if name not in _CATEGORIES:
            raise entry.error(f"Must be one of {', '.join(_CATEGORIES)}.")
    texts = _texts(options)
    return [_setting(name, texts.get(name)) for name in dict(shown)]


def switches(setting: Setting) -> tuple[str, ...]:
    return category_switches(setting, _SWITCH_OF)


def write(panel: Panel) -> dict[str, bool]:
    return panel.states("necessary", tuple(_CATEGORIES))


def _setting(name: str, text: Node) -> Setting:
    category, title, description = _CATEGORIES[name]
    return banner_setting(
        name,
        category,
        text.get("title").wording() or title,
        text.get("description").wording() or description,
    )


def _conditions(condition: Node) -> list[tuple[str, Node]]:
    """The categories in a condition such as {"and": ["measurement", {"not": "marketing"}]}."""
    found, pending = [], [condition]
    while pending:
        for part in pending.pop().elements():
            if isinstance(part.value, dict):
                pending.append(part.get("and", "or", "not"))
            else:
                found.append((part.name(), part))
    return found


def _texts(options: Node) -> Node:
    """In English, or else in the site's own language or any."""
    i18n = options.get("i18n") or options.get("translations")
    locale = i18n.get("locale", "defaultLanguage").wording()
    languages = i18n.get("messages", "translations").members("en", locale)
    return next(filter(None, (each.get("consentTypes") for each in languages)), Node(None))

"""Whose configuration a file is, by the keys and names that only one format has."""

import re
from typing import Any

from consent_service.errors import InvalidError, MalformedError
from consent_service.platforms.config_file import read_config_file

_OURS = "settings"
# In this order: OneTrust's data names vendors too, and Klaro's configuration has a language.
_KEYS = {
    "onetrust": r"DomainData|[Gg]roups|CustomGroupId|OptanonGroupId|C000\d",
    "tcf": r"gvl|gvlSpecificationVersion|vendor_list|vendorList|vendors",
    "dpv": r"@context|@graph|(dpv:|.*dpv#)?hasPurpose",
    "fideslang": r"systems?|privacy_declarations|data_uses?|fides_key",
    "klaro": r"services|apps",
    "c15t": r"(c|initialC)onsentCategories|initialGDPRTypes|scripts|store|options",
    "cookieconsent": r"languages?|guiOptions",
    "cookiebot": r"consent|statistics",
}
# For a bare list of categories.
_NAMES = {
    "onetrust": r"C000\d",
    "c15t": r"measurement|experience",
    "cookiebot": r"statistics",
    "dpv": r"dpv:.*|.*/dpv#.*",
}
# A script is searched for one format's keys at a time, and only Fideslang comes as YAML.
_READINGS = ("klaro", "cookieconsent", "c15t", "fideslang")


def read_any_config(content: bytes, name: str) -> tuple[str | None, Any]:
    """The format, which is None for a site as the API takes it, and the configuration."""
    errors = {}
    for reading in _READINGS:
        try:
            config = read_config_file(content, name, reading)
        except (InvalidError, MalformedError) as error:
            errors[reading] = error
            continue
        if isinstance(config, dict) and _OURS in config:
            return None, config
        if format := _format_of(config):
            return format, config
    # A fault that is no matter of the format says more than that none was recognised.
    for reading, fault in errors.items():
        if reading != "fideslang" and "another format" not in fault.detail:
            raise fault
    raise InvalidError("is of no format that we recognise; say whose configuration it is", name)


def _format_of(config: Any) -> str | None:
    if isinstance(config, dict):
        config = config.get("config", config)
    listed = (
        config.get("categories", config.get("purposes")) if isinstance(config, dict) else config
    )
    entries = listed if isinstance(listed, list) else []
    objects = [each for each in (config, *entries) if isinstance(each, dict)]
    keys = {key for each in objects[:2] for key in each}
    names = {
        str(each.get("id", each.get("name")) if isinstance(each, dict) else each)
        for each in entries
    }
    found = [format for format, known in _KEYS.items() if _any_is(known, keys)]
    found += ["cookieconsent"] * (isinstance(listed, dict) and "categories" in keys)
    found += [format for format, known in _NAMES.items() if _any_is(known, names)]
    return next(iter(found), None)


def _any_is(pattern: str, texts: set[str]) -> bool:
    return any(re.fullmatch(pattern, text) for text in texts)

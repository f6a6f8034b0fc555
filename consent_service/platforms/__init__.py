"""Consent platforms' catalogues in, and advice out in their own shapes. No I/O happens here."""

from consent_service.platforms.advice import (
    ADVICE_FORMATS,
    list_switches,
    read_switches,
    write_advice,
)
from consent_service.platforms.catalogue import (
    CATALOGUE_FORMATS,
    Catalogue,
    Guess,
    guesses_of,
    read_catalogue,
)
from consent_service.platforms.tc_choices import TcStringReader
from consent_service.platforms.us_strings import UsSignals, read_gpp, read_us_privacy

__all__ = [
    "ADVICE_FORMATS",
    "CATALOGUE_FORMATS",
    "Catalogue",
    "Guess",
    "TcStringReader",
    "UsSignals",
    "guesses_of",
    "list_switches",
    "read_catalogue",
    "read_gpp",
    "read_switches",
    "read_us_privacy",
    "write_advice",
]

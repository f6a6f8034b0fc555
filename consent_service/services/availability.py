"""Keeping callers out while a restore replaces the data that they would read."""

from cachetools.func import ttl_cache

from consent_service.errors import UnavailableError
from consent_service.services.freshness import FRESH_SECONDS, STORE_PATIENCE_SECONDS
from consent_service.storage.database import deadline
from consent_service.storage.restore_state import RestoreState, restore_state


def require_available() -> None:
    if _recent_state().unfinished:
        raise UnavailableError(
            "a backup is being restored; if `consent restore --replace` was cut short, repeat it"
        )


def last_restore() -> str:
    """For the key of a cache whose records could otherwise never change."""
    return _recent_state().run


@ttl_cache(maxsize=1, ttl=FRESH_SECONDS)
def _recent_state() -> RestoreState:
    with deadline(STORE_PATIENCE_SECONDS):
        return restore_state()

"""Registering sites, and each process's recent view of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from threading import Lock
from typing import Any

from cachetools import TTLCache, cached

from consent_service import limits
from consent_service.clock import now
from consent_service.domain.former_settings import former_after
from consent_service.domain.person import UNDATED
from consent_service.domain.placement import place, wrongly_necessary
from consent_service.domain.settings import Setting
from consent_service.domain.site import Site
from consent_service.domain.spelling import is_correction, spelling
from consent_service.errors import InvalidError, NotFoundError
from consent_service.services import policies, removals
from consent_service.services.freshness import FRESH_SECONDS, STORE_PATIENCE_SECONDS
from consent_service.storage.database import deadline
from consent_service.storage.removals import Removal
from consent_service.storage.sites import Sites

CACHED_SITES = 256
_stamps: TTLCache[tuple[str, str], str] = TTLCache(10_000, FRESH_SECONDS)
_stamps_lock = Lock()
# When each was read, and the site. Sized by settings.
_read_sites: TTLCache[tuple[str, str], tuple[datetime, Site]] = TTLCache(
    50_000,
    ttl=600,
    getsizeof=lambda read: min(len(read[1].settings) + len(read[1].former), 5000) + 1,
)
_read_sites_lock = Lock()


def save_site(
    tenant: str,
    site: str,
    name: str,
    settings: Sequence[Setting],
    policy_url: str | None = None,
    policy_selector: str | None = None,
    platform: str | None = None,
    **lasting: Any,
) -> Site:
    """Create or replace a site. Its policy's revisions and people's choices stay.

    So do `url` and `allow_months`, unless they are among `lasting`.
    """

    def replaced(old: Site) -> Site:
        source = replace(old, policy_url=policy_url, policy_selector=policy_selector, **lasting)
        return replace(
            source, name=name, settings=tuple(settings), platform=platform or old.platform
        )

    return edit_site(tenant, site, replaced, create=True)


def edit_site(tenant: str, site: str, edit: Callable[[Site], Site], create: bool = False) -> Site:
    """In one write, and again from the start if someone else has written meanwhile."""
    sites = Sites(tenant)
    removals.make_way(Removal(tenant, "site", site))
    while True:
        previous = sites.get(site)
        if previous is None and not create:
            raise NotFoundError("there is no such site", "site")
        old = previous or Site(tenant, site, "", site, ())
        new = edit(old)
        check_settings(new.settings)
        policies.check_source(new.policy_url, new.policy_selector)
        if new.policy_url:
            removals.make_way(Removal(tenant, "policy", site))
        if sites.save(with_settings(replace(new, settings=old.settings), new.settings)):
            break
    saved = get_site(tenant, site)
    policies.site_saved(saved, previous)
    return saved


def delete_site(tenant: str, site: str) -> None:
    removals.remove(Removal(tenant, "site", get_site(tenant, site).id))


def get_site(tenant: str, site: str) -> Site:
    """As it is now. This process's later advice is at least as fresh."""
    with _stamps_lock:
        _stamps.pop((tenant, site), None)
    return recent_site(tenant, site)


def recent_site(tenant: str, site: str) -> Site:
    """As it was at most FRESH_SECONDS ago, most often without a read."""
    return _stamped_site(tenant, site, _recent_stamp(tenant, site))


def sites_since(tenant: str, times: Mapping[str, datetime]) -> list[Site]:
    """Each of these sites that exists, as it was at its time or later. At most one read."""
    with _read_sites_lock:
        cached = {site: _read_sites.get((tenant, site)) for site in times}
    found = {site: read[1] for site, read in cached.items() if read and read[0] > times[site]}
    if missing := times.keys() - found.keys():
        read_at = now()
        with deadline(STORE_PATIENCE_SECONDS):
            fresh = {site.id: site for site in Sites(tenant).many(missing)}
        with _read_sites_lock:
            _read_sites.update({(tenant, id): (read_at, site) for id, site in fresh.items()})
        found |= fresh
    return list(found.values())


def list_sites(tenant: str, after: str = "", limit: int = 100) -> list[Site]:
    return list(Sites(tenant).all(after, limit))


@cached(_stamps, key=lambda tenant, site: (tenant, site), lock=_stamps_lock)
def _recent_stamp(tenant: str, site: str) -> str:
    with deadline(STORE_PATIENCE_SECONDS):
        stamp = Sites(tenant).stamp(site)
    if stamp is None:
        raise NotFoundError("there is no such site", "site")
    return stamp


@lru_cache(maxsize=CACHED_SITES)
def _stamped_site(tenant: str, site: str, stamp: str) -> Site:
    found = Sites(tenant).get(site)
    if found is None:
        raise NotFoundError("there is no such site", "site")
    return found


def check_settings(settings: Sequence[Setting]) -> None:
    if len(settings) > limits.SETTINGS_PER_SITE:
        raise InvalidError(f"at most {limits.SETTINGS_PER_SITE} are allowed", "settings")
    if sum(len(setting.data_fields) for setting in settings) > limits.FIELDS_PER_SITE:
        raise InvalidError(f"at most {limits.FIELDS_PER_SITE} data fields in all", "settings")
    uses = Counter(setting.id for setting in settings)
    for index, setting in enumerate(settings):
        if uses[setting.id] > 1:
            raise InvalidError(f"{setting.id!r} is used twice", f"settings.{index}.id")
        if wrongly_necessary(setting):
            raise InvalidError(
                f"{setting.id!r} is advertising or a sale, which cannot be necessary; give it "
                "another category or, if it is neither, a purpose that starts with what it does",
                f"settings.{index}.category",
            )


def with_settings(site: Site, settings: Sequence[Setting]) -> Site:
    at, before = now(), {setting.id: setting for setting in site.settings}
    # Small corrections must not add up to a rewrite, so each is held against all earlier wordings.
    wordings = defaultdict(list)
    for former in site.former:
        if former.until > site.widened_at.get(former.setting.id, UNDATED):
            wordings[former.setting.id].append(former.setting)
    widened = [
        new.id
        for new in settings
        if before.get(new.id, new) != new
        and (_covers_more(new, before[new.id]) or any(_says_more(new, w) for w in wordings[new.id]))
    ]
    # If a dropped id comes back it may mean anything, so it inherits no allow either.
    dropped = before.keys() - {setting.id for setting in settings}
    return replace(
        site,
        settings=tuple(settings),
        widened_at={**site.widened_at, **dict.fromkeys([*widened, *dropped], at)},
        former=tuple(former_after(site.former, site.settings, settings, at)),
    )


def _says_more(new: Setting, old: Setting) -> bool:
    """Another purpose or more data, where it is not a typo that was fixed."""
    added = set(new.data_fields) - set(old.data_fields)
    return not is_correction(old.purpose, new.purpose) or not all(
        any(is_correction(known, field) for known in old.data_fields) for field in added
    )


def _covers_more(new: Setting, old: Setting) -> bool:
    """That, or another recipient, or another kind of use."""
    if _says_more(new, old):
        return True
    now_placed, was_placed = place(new), place(old)
    return (
        (now_placed.third_party and spelling(new.recipient) != spelling(old.recipient))
        or now_placed.third_party > was_placed.third_party
        or not now_placed.risks <= was_placed.risks
        or (now_placed.category != was_placed.category and was_placed.category is not None)
    )

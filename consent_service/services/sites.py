"""Registering and reading sites."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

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
from consent_service.services.freshness import Copies
from consent_service.services.preparing import replace_site
from consent_service.storage.removals import Removal
from consent_service.storage.sites import Sites, site_path

_HELD_SETTINGS = 300_000
_sites = Copies[tuple[str, str], Site](
    lambda keys: (
        ((site.tenant, site.id), site, site_path(site.tenant, site.id))
        for site in Sites(keys[0][0]).many(site for _, site in keys)
    ),
    _HELD_SETTINGS,
    size_of=lambda site: 5 + len(site.settings) + len(site.former),
)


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
        if replace_site(with_settings(replace(new, settings=old.settings), new.settings)):
            break
    saved = get_site(tenant, site)
    policies.site_saved(saved, previous)
    return saved


def delete_site(tenant: str, site: str) -> None:
    removals.remove(Removal(tenant, "site", get_site(tenant, site).id))


def get_site(tenant: str, site: str) -> Site:
    """With every edit that has been acknowledged, and most often without a read."""
    found = _sites.get((tenant, site))
    if found is None:
        raise NotFoundError("there is no such site", "site")
    return found


def get_sites(tenant: str, sites: Iterable[str]) -> list[Site]:
    """Those that exist: a restore can take away a site on which a refusal is still held."""
    return list(_sites.many((tenant, site) for site in sites).values())


def held_settings(tenant: str, site: str) -> tuple[Setting, ...]:
    """None for a site that is yet to be made."""
    found = Sites(tenant).get(site)
    return found.settings if found else ()


def list_sites(tenant: str, after: str = "", limit: int = 100) -> list[Site]:
    return list(Sites(tenant).all(after, limit))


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


def _translation_adds_risk(new: Setting, old: Setting) -> bool:
    """Translations may be polished freely, but not to slip in advertising, a sale or the like."""

    def risks(purpose: str) -> set[str]:
        found = place(replace(old, purpose=purpose)).risks
        return {risk for risk in found if not risk.startswith("unplaced")}

    return any(
        risks(now.purpose) - risks(was.purpose) - risks(old.purpose)
        for language, now in new.translations.items()
        if (was := old.translations.get(language)) and not is_correction(was.purpose, now.purpose)
    )


def _covers_more(new: Setting, old: Setting) -> bool:
    """That, or another recipient, or another kind of use."""
    if _says_more(new, old) or _translation_adds_risk(new, old):
        return True
    now_placed, was_placed = place(new), place(old)
    return (
        (now_placed.third_party and spelling(new.recipient) != spelling(old.recipient))
        or now_placed.third_party > was_placed.third_party
        or not now_placed.risks <= was_placed.risks
        or (now_placed.category != was_placed.category and was_placed.category is not None)
    )

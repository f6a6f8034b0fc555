"""Each process's cache of what is the same for everyone who visits a site."""

from collections.abc import Mapping
from functools import lru_cache

from consent_service.domain.placement import Placement, place
from consent_service.domain.settings import PolicyStatus, Setting
from consent_service.domain.sheet import Sheet, prepare_sheet
from consent_service.domain.site import Site
from consent_service.domain.terms import PolicyReader, Terms
from consent_service.services.embedding import embed
from consent_service.services.policies import analysis_of
from consent_service.services.sites import CACHED_SITES
from recommender import Model


@lru_cache(maxsize=CACHED_SITES)
def terms_under(site: Site, revision: int | None) -> Mapping[str, Terms]:
    """By setting. With no revision, every fact is not stated."""
    analysis = None if revision is None else analysis_of(site, revision)
    page = site.policy_page(revision)
    reader = PolicyReader(analysis, site.policy_url is not None, site.corrections, page)
    return {s.id: reader.terms(s, placement) for s, placement in _placed(site)}


@lru_cache(maxsize=CACHED_SITES)
def policy_status(site: Site) -> PolicyStatus:
    if terms := terms_under(site, site.revision):
        return next(iter(terms.values())).policy_status
    analysis = None if site.revision is None else analysis_of(site, site.revision)
    return PolicyReader(analysis, has_policy=site.policy_url is not None).status


@lru_cache(maxsize=CACHED_SITES)
def policy_language(site: Site) -> str | None:
    """Of a policy that was read."""
    return next((one.policy_language for one in terms_under(site, site.revision).values()), None)


@lru_cache(maxsize=2 * CACHED_SITES)
def sheet_for(model: Model, source: Site | Setting) -> Sheet:
    """Of a site under its current policy, or of a survey's scenario, which has no policy."""
    if isinstance(source, Site):
        return prepare_sheet(source.id, terms_under(source, source.revision), model, embed)
    terms = PolicyReader(None).terms(source, place(source))
    return prepare_sheet("", {source.id: terms}, model, embed)


@lru_cache(maxsize=CACHED_SITES)
def _placed(site: Site) -> list[tuple[Setting, Placement]]:
    return [(setting, place(setting)) for setting in site.settings]

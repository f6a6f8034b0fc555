"""Imported sites, and a site's settings beside its policy."""

from collections.abc import Mapping, Sequence
from typing import Any

from consent_service.domain.placement import place
from consent_service.domain.settings import Setting
from consent_service.domain.site import Site
from consent_service.domain.terms import PolicyReader
from consent_service.platforms.disagreements import Disagreement, find_disagreements
from consent_service.platforms.proposals import Proposal, propose_settings
from consent_service.services.policies import analysis_of, followed_revision
from consent_service.services.sites import save_site
from consent_service.services.terms import terms_under
from consent_service.storage.sites import Sites
from policy_analysis.analysis import Analysis


def save_import(tenant: str, site: str, imported: Mapping[str, Any]) -> Site:
    """A platform's configuration need not name the site or its policy, so those outlast it."""
    site_fields = dict(imported)
    if previous := Sites(tenant).get(site):
        if imported["name"] == site:
            site_fields["name"] = previous.name
        if imported["policy_url"] in (None, previous.policy_url):
            site_fields["policy_url"] = previous.policy_url
            site_fields["policy_selector"] = previous.policy_selector
    return save_site(tenant, site, **site_fields)


def proposals_for(site: Site) -> list[Proposal]:
    return propose_settings(analysis_of(site, followed_revision(site)))


def disagreements_of(site: Site) -> list[Disagreement]:
    analysis = analysis_of(site, followed_revision(site))
    return find_disagreements(terms_under(site, site.revision).values(), analysis)


def disagreements_between(settings: Sequence[Setting], analysis: Analysis) -> list[Disagreement]:
    """For settings and a policy that need not be stored."""
    reader = PolicyReader(analysis)
    return find_disagreements([reader.terms(s, place(s)) for s in settings], analysis)

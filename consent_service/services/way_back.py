"""Where the preference centre sends a person back to."""

from urllib.parse import urlsplit

from consent_service.domain.site import Site
from consent_service.services.keys import list_keys


def home_page(site: Site) -> str | None:
    """Its `url`; else an origin of its publishable keys, the newest first; else its policy's."""
    if site.url:
        return site.url
    keys = (key for key in reversed(list_keys(site.tenant)) if key.site == site.id)
    origins = [origin for key in keys for origin in key.origins if "*" not in origin]
    if site.policy_url:
        policy = urlsplit(site.policy_url)
        origins.append(f"{policy.scheme}://{policy.netloc.rpartition('@')[2]}")
    # A key may also list a developer's own machine.
    best = min(origins, key=lambda origin: not origin.startswith("https:"), default=None)
    return best and f"{best}/"

"""What the shop's own back end does for its visitors."""

import time
from datetime import timedelta
from functools import cache
from pathlib import Path

from consent_service.demo import key_file
from consent_service.domain.access import Caller
from consent_service.errors import UnavailableError
from consent_service.services import policies
from consent_service.services.credentials import issue_token
from consent_service.services.jobs import get_job
from consent_service.services.sessions import issue_link
from consent_service.services.sites import get_site
from consent_service.storage.jobs import Job

TENANT, SITE, SURVEY = "demo", "shop", "shop-questions"
POLICIES = ("good", "worse")
FILES = Path(__file__).parent
BANNER = FILES / "banner.json"
_PATIENCE_SECONDS = 120
_LIFETIME = timedelta(minutes=30)


def token_for(subject: str) -> str:
    return issue_token(_issuer(), _LIFETIME, subject, SITE).token


def link_for(subject: str) -> str:
    return issue_link(_issuer(), _LIFETIME, subject, SITE)


def policy_markdown(name: str) -> bytes:
    return (FILES / "policies" / f"{name}.md").read_bytes()


def current_policy() -> str | None:
    """None when the operator has given the shop a policy of their own."""
    site = get_site(TENANT, SITE)
    text = site.revision and policies.analysis_of(site, site.revision).text
    return next((name for name in POLICIES if _policy_text(name) == text), None)


def submit_policy(name: str) -> Job:
    return policies.upload(get_site(TENANT, SITE), policy_markdown(name), "text/markdown")


def wait_for(job: Job) -> None:
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while (job := get_job(TENANT, job.id)).status != "done":
        if job.status == "failed" or time.monotonic() > give_up:
            raise UnavailableError(
                f"the shop's policy was not analysed: {job.error or 'no worker'}"
            )
        time.sleep(0.05)


def _issuer() -> Caller:
    return Caller(TENANT, key_file().read_text(), "secret")


@cache
def _policy_text(name: str) -> str:
    from policy_analysis.extract import extract  # only the demo should pay for it

    return extract(policy_markdown(name), "text/markdown").text

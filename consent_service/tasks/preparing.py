"""Preparing sites for advice."""

from consent_service.services import preparing
from consent_service.tasks.registry import every, handles


@every(seconds=5)
def prepare_after_upgrade() -> None:
    preparing.schedule_after_upgrade()


handles(preparing.SITE_JOB)(preparing.prepare_site)
handles(preparing.TENANT_JOB)(preparing.prepare_tenant)

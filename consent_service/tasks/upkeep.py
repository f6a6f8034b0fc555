"""Lost jobs, unfinished removals and expired people."""

from consent_service.services import removals, retention, worker
from consent_service.storage.feed import unname_old_erasures
from consent_service.storage.subjects import finish_erasures
from consent_service.tasks.registry import every, handles


@every(seconds=3)
def sweep_jobs() -> None:
    worker.sweep()


@every(seconds=3)
def sweep_erasures() -> None:
    finish_erasures()


@every(seconds=3)
def sweep_removals() -> None:
    removals.sweep()


@every(seconds=60)
def sweep_named_erasures() -> None:
    unname_old_erasures()


@every(seconds=3600)
def schedule_retention() -> None:
    retention.schedule_all()


handles(retention.JOB)(retention.apply)

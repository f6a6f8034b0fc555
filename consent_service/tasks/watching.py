"""Checking policies, and telling the platform."""

from consent_service.services import feed, policies, previews, revision_choices, webhooks
from consent_service.services.watching import checks, overruling
from consent_service.storage.jobs import Job
from consent_service.tasks.registry import every, handles

handles(policies.CHECK_JOB)(checks.check)
handles(policies.UPLOAD_JOB)(checks.read_upload)
handles(revision_choices.WITHDRAW_JOB)(overruling.withdraw)
handles(revision_choices.SETTLE_JOB)(overruling.settle)
handles(previews.JOB)(previews.run)


@handles(webhooks.JOB)
def deliver_webhook(job: Job) -> None:
    webhooks.deliver(job.tenant, job.params["webhook"], job.params["delivery"])


@every(seconds=2)
def submit_due_work() -> None:
    feed.sweep()
    webhooks.submit_due()
    checks.submit_due()

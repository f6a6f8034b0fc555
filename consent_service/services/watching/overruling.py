"""The jobs that withdraw a revision, and that settle which of a flapping site's texts stands."""

from dataclasses import replace
from typing import Any

from consent_service.domain.watch import Watch
from consent_service.services.revision_choices import fallback, require_rival
from consent_service.services.sites import get_site
from consent_service.services.watching.history import History
from consent_service.storage.jobs import Job
from consent_service.storage.revisions import Revisions


def withdraw(job: Job) -> dict[str, Any]:
    """Numbers only grow, so that a choice's revision always names the text that was shown."""
    site, number = get_site(job.tenant, job.params["site"]), job.params["revision"]
    history, earlier = History(site), fallback(site, number)
    why = (
        f"Revision {number} was withdrawn, so the text of revision {earlier.number} applies again."
    )

    def step(watch: Watch) -> Watch:
        in_use = (watch.followed, watch.latest and watch.latest.number, *watch.flapping)
        if number in in_use:
            return history.returning_to(watch, earlier, why)
        others = tuple(one for one in watch.sightings[1:] if one.revision != number)
        return replace(watch, sightings=watch.sightings[:1] + others)

    followed = history.update(step).followed
    Revisions(job.tenant).withdraw(site.id, number)
    return {"outcome": "withdrawn", "revision": followed}


def settle(job: Job) -> dict[str, Any]:
    number = job.params["revision"]

    def step(watch: Watch) -> Watch:
        require_rival(watch.flapping, number)
        return replace(watch, standing=number, followed=number, unpublished=True)

    History(get_site(job.tenant, job.params["site"])).update(step)
    return {"outcome": "settled", "revision": number}

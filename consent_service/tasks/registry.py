"""The two ways in which a module of this package declares work."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from consent_service.broker import RUN_JOB, app
from consent_service.services import jobs
from consent_service.services.worker import Worker
from consent_service.storage.jobs import Queue

UPKEEP_QUEUE = "upkeep"
_WORKER_VARIABLE = "_CONSENT_WORKER"
_handlers: dict[str, jobs.Handler] = {}


def handles(kind: str) -> Callable[[jobs.Handler], jobs.Handler]:
    """Run the function for each job of this kind. It may run more than once for one job."""
    return lambda handler: _handlers.setdefault(kind, handler)


def every(seconds: float) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Run the function this often. It must be quick, and harmless when two schedulers call it."""

    def schedule(function: Callable[[], None]) -> Callable[[], None]:
        name = f"{function.__module__}.{function.__name__}"
        app.task(name=name)(function)
        options = {"queue": UPKEEP_QUEUE, "expires": max(seconds, 30)}
        app.conf.beat_schedule[name] = {"task": name, "schedule": seconds, "options": options}
        return function

    return schedule


@app.task(name=RUN_JOB)
def run_next_job(queue: Queue) -> None:
    _worker().run_next(queue)


def describe_worker(lock: str, per_tenant: int) -> None:
    """To its processes, through the environment, which even a spawned one inherits."""
    os.environ[_WORKER_VARIABLE] = f"{per_tenant} {lock}"


@cache
def _worker() -> Worker:
    per_tenant, _, lock = os.environ[_WORKER_VARIABLE].partition(" ")
    return Worker(Path(lock), int(per_tenant), _handlers)

"""When each erased person was erased, so that nothing from before then can bring them back."""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from pymongo import IndexModel

from consent_service.clock import now
from consent_service.storage.database import FORMAT, Repository, collection

# As long as a job's lease: a write that is still listed after this has lost its process.
WRITE_TIME = timedelta(seconds=15)


class Erasures(Repository):
    """A mark holds a hash of the subject, and the time."""

    name = "erasures"
    indexes = (IndexModel([("tenant", 1), ("at", 1)]),)
    outlasts_restore = True

    def mark(self, subject: str, at: datetime) -> None:
        self._records.update_one(
            {"_id": self._mark_id(subject)},
            {"$set": {"format": FORMAT, "tenant": self.tenant}, "$max": {"at": at}},
            upsert=True,
        )

    def times(self, subjects: Collection[str]) -> dict[str, datetime]:
        """Of the latest erasure of each of `subjects` who has been erased."""
        if len(subjects) > 1 and not self._records.find_one({"tenant": self.tenant}, ["_id"]):
            return {}
        names = {self._mark_id(subject): subject for subject in subjects}
        marks = self._records.find({"_id": {"$in": list(names)}}, ["at"])
        return {names[mark["_id"]]: mark["at"] for mark in marks}

    def since(self, moment: datetime, subjects: Iterable[str]) -> set[str]:
        """Those of `subjects` who were erased at or after `moment`."""
        recent = {"tenant": self.tenant, "at": {"$gte": moment}}
        marks = {record["_id"] for record in self._records.find(recent, ["_id"])}
        return {name for name in subjects if self._mark_id(name) in marks} if marks else set()

    def _mark_id(self, subject: str) -> str:
        return self._id(hashlib.sha256(self._id(subject).encode()).hexdigest())


class OpenWrites(Repository):
    """Whom an import is writing just now.

    An erasure can fall between the import's look at the marks and its write. The import looks again
    afterwards, and if it is killed first, this record lets another process do so.
    """

    name = "open_writes"
    backed_up = False

    @contextmanager
    def of(self, subjects: Iterable[str]) -> Iterator[None]:
        """The record stays if the block fails, since part of the write may have been made."""
        key = {"_id": self._id(secrets.token_hex(12))}
        about = {"format": FORMAT, "tenant": self.tenant, "at": now()}
        self._records.insert_one(key | about | {"subjects": "\n".join(subjects)})
        yield
        self._records.delete_one(key)


def open_writes() -> Iterator[tuple[str, list[str]]]:
    """The tenant and subjects of each. An overdue one is dropped once the caller has seen to it."""
    records = collection(OpenWrites.name)
    overdue = now() - WRITE_TIME
    for record in records.find().sort("_id"):
        yield record["tenant"], record["subjects"].split("\n")
        if record["at"] < overdue:
            records.delete_one({"_id": record["_id"]})

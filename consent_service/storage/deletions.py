"""What was deleted and must not simply come back with a restore, such as a webhook."""

import hashlib
from datetime import datetime

from consent_service.clock import now
from consent_service.storage.database import FORMAT, Repository, collection


class Deletions(Repository):
    """No restore inserts a record whose own id is marked, so that must never be used again."""

    name = "deletions"
    outlasts_restore = True

    def mark(self, name: str, record_id: str) -> None:
        new = {"format": FORMAT, "collection": name, "record": record_id}
        key = {"_id": self._id(name, record_id)}
        self._records.update_one(key, {"$setOnInsert": new, "$max": {"at": now()}}, upsert=True)


def deleted_records() -> dict[tuple[str, str], datetime]:
    """When each was last deleted, by collection and id."""
    marks = collection(Deletions.name).find().sort("_id")
    return {(mark["collection"], mark["record"]): mark["at"] for mark in marks}


def nameless(identity: str) -> str:
    """For the mark of a tenant or site, of which not even the name may stay."""
    return hashlib.sha256(identity.encode()).hexdigest()

"""Records that a tenant deleted and that no restore may bring back, such as a webhook."""

from consent_service.clock import now
from consent_service.storage.database import FORMAT, Repository, collection


class Deletions(Repository):
    """Only for ids that are never used again."""

    name = "deletions"
    outlasts_restore = True

    def mark(self, name: str, record_id: str) -> None:
        new = {"format": FORMAT, "collection": name, "record": record_id, "at": now()}
        key = {"_id": self._id(name, record_id)}
        self._records.update_one(key, {"$setOnInsert": new}, upsert=True)


def deleted_records() -> set[tuple[str, str]]:
    """The collection and id of each."""
    marks = collection(Deletions.name).find().sort("_id")
    return {(mark["collection"], mark["record"]) for mark in marks}

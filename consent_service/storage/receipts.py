"""What is remembered of a request that carried an Idempotency-Key."""

import hashlib
from datetime import datetime
from typing import NamedTuple

from pymongo import IndexModel, ReturnDocument

from consent_service.storage.database import FORMAT, Repository


class Receipt(NamedTuple):
    at: datetime
    revision: int | None  # of the policy in force then


class Receipts(Repository):
    name = "receipts"
    indexes = (IndexModel("at", expireAfterSeconds=7 * 24 * 3600),)

    def first_seen(self, key: str, request: bytes, new: Receipt) -> Receipt | None:
        """The receipt of `key`'s first use, or None if that was for another request."""
        # Salted with the key, which is stored only as a hash: a receipt tells nothing of a person.
        digest = hashlib.sha256(key.encode() + request).hexdigest()
        record = self._records.find_one_and_update(
            {"_id": self._id(hashlib.sha256(key.encode()).hexdigest())},
            {"$setOnInsert": {"format": FORMAT, "digest": digest, **new._asdict()}},
            upsert=True,
            return_document=ReturnDocument.AFTER,
        )
        if record is None or record["digest"] != digest:
            return None
        return Receipt(record["at"], record["revision"])

    def file_seen(self, digest: str, at: datetime, remember: bool) -> datetime:
        """When a file first came, which is `at` if it is new."""
        if remember:
            first = self.first_seen(digest, b"", Receipt(at, None))
            return first.at if first else at
        record = self._records.find_one(
            {"_id": self._id(hashlib.sha256(digest.encode()).hexdigest())}
        )
        return record["at"] if record else at

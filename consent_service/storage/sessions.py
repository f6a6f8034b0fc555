"""The sessions that are open. A record is a random id and an end: it names no key and no person."""

from datetime import datetime

from pymongo import IndexModel
from pymongo.errors import DuplicateKeyError

from consent_service.storage.database import FORMAT, Repository


class Sessions(Repository):
    name = "sessions"
    indexes = (IndexModel("expires_at", expireAfterSeconds=3600),)
    backed_up = False  # a restore must not open one that has since been closed
    outlasts_restore = True  # nor let a link be used a second time

    def open(self, session: str, expires_at: datetime) -> bool:
        """False if it is open already."""
        try:
            self._records.insert_one(
                {"_id": self._id(session), "format": FORMAT, "expires_at": expires_at}
            )
        except DuplicateKeyError:
            return False
        return True

    def is_open(self, session: str) -> bool:
        return self._records.find_one({"_id": self._id(session)}, ["_id"]) is not None

    def close(self, session: str) -> None:
        self._records.delete_one({"_id": self._id(session)})

"""Who is calling, and what they may reach."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from consent_service.errors import ForbiddenError

Scope = Literal["advice", "people", "sites", "admin"]
SCOPES: tuple[Scope, ...] = get_args(Scope)


@dataclass(frozen=True)
class Key:
    id: str
    tenant: str
    kind: Literal["secret", "publishable"]
    created_at: datetime
    name: str = ""
    scopes: tuple[Scope, ...] = ()
    site: str | None = None
    origins: tuple[str, ...] = ()
    expires_at: datetime | None = None


@dataclass(frozen=True)
class Caller:
    tenant: str
    key_id: str
    kind: Literal["secret", "publishable", "token", "visit"]  # a visit is to the preference centre
    scopes: tuple[Scope, ...] = ()
    site: str | None = None  # the only site it may reach
    origins: tuple[str, ...] = ()
    subject: str | None = None  # the only person it may reach

    @property
    def is_one_sites(self) -> bool:
        """Any script on that site's pages can read it, so it may not speak for the whole person."""
        return self.kind == "token" and self.site is not None

    def person(self, subject: str | None) -> str | None:
        """The subject that a request is about, once it is clear that the caller may name it."""
        if self.kind == "secret":
            return subject
        if subject is not None and subject != self.subject:
            raise ForbiddenError("this credential does not reach that person", "subject")
        return self.subject

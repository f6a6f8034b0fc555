"""Whose visit this is."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Any

from flask import redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from consent_service.api.access import caller
from consent_service.domain.settings import Decision
from consent_service.domain.site import Site
from consent_service.errors import ForbiddenError, InvalidError, UnauthorizedError
from consent_service.services.sites import get_site


@dataclass(frozen=True)
class Visit:
    site: Site
    subject: str
    gpc: bool

    @classmethod
    def to(cls, site: str) -> "Visit":
        who = caller()
        if who.subject is None:
            raise ForbiddenError("this page opens with a person's link", "key")
        # Another person's link may have been opened in this browser since the form was shown.
        if request.form.get("owner", _owner(who.subject)) != _owner(who.subject):
            raise UnauthorizedError("this page was opened for someone else", "key")
        return cls(get_site(who.tenant, site), who.subject, request.headers.get("Sec-GPC") == "1")

    def link(self, endpoint: str, **arguments: Any) -> str:
        return url_for(endpoint, site=self.site.id, **arguments)

    def go(self, endpoint: str, **arguments: Any) -> Response:
        return redirect(self.link(endpoint, **arguments), 303)

    def page(self, name: str, **context: Any) -> str:
        link = cache(self.link)  # hundreds of settings may link to the same few quotes
        shared = {"site": self.site, "link": link, "owner": _owner(self.subject)}
        return render_template(f"preferences/{name}.html", **shared, **context)


def _owner(subject: str) -> str:
    return hashlib.sha256(subject.encode()).hexdigest()[:16]


def decisions_in_form(prefix: str) -> dict[str, Decision]:
    """By setting, from the fields named `prefix:SETTING`."""
    found: dict[str, Decision] = {}
    for name, value in request.form.items():
        kind, _, setting = name.partition(":")
        if kind == prefix:
            if value not in ("allow", "deny"):
                raise InvalidError("must be allow or deny", name)
            found[setting] = "allow" if value == "allow" else "deny"
    return found

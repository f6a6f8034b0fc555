"""The two cookies that stand for a caller. They open pages, and never the API."""

import hashlib

from flask import Request, request
from werkzeug.wrappers import Response

CONSOLE_COOKIE = "consent_session"


def visit_cookie(site: str) -> str:
    """The name of a site's own, so that a visit to one does not end a visit to another."""
    return f"consent_visit_{hashlib.sha256(site.encode()).hexdigest()[:12]}"


def set_session_cookie(response: Response, name: str, value: str) -> None:
    # Any sign of TLS will do, even from a proxy that is not trusted: it only narrows the cookie.
    signs = (request.scheme, request.origin, request.headers.get("X-Forwarded-Proto"))
    secure = any(sign and sign.startswith("https") for sign in signs)
    # A visit begins with a link from another site, on which a strict cookie is held back.
    same_site = "Strict" if name == CONSOLE_COOKIE else "Lax"
    response.set_cookie(name, value, secure=secure, httponly=True, samesite=same_site)


def from_our_page(current: Request) -> bool:
    if fetch_site := current.headers.get("Sec-Fetch-Site"):
        return fetch_site == "same-origin"
    return (current.origin or "").partition("://")[2] == current.host

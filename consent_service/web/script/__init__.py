"""The browser script: its sources, joined in one scope, without comments or spacing."""

import gzip
import hashlib
from functools import cache
from importlib.resources import files

from flask import Blueprint, Response, request
from rjsmin import jsmin
from werkzeug.wrappers import Response as AnyResponse

from consent_service.api.access import public

blueprint = Blueprint("script", __name__)
_SOURCES = ("service.js", "platforms.js", "record.js", "sync.js", "panel.js", "main.js")


@blueprint.get("/consent.js")
@public
def script() -> AnyResponse:
    zipped = request.accept_encodings["gzip"] > 0
    body, tag = _script(zipped)
    response = Response(body, content_type="text/javascript; charset=utf-8")
    response.headers.update(
        {
            "Cache-Control": "public, max-age=3600",
            "Vary": "Accept-Encoding",
            "Cross-Origin-Resource-Policy": "cross-origin",
        }
    )
    if zipped:
        response.content_encoding = "gzip"
    response.set_etag(tag)
    return response.make_conditional(request)


@cache
def _script(zipped: bool) -> tuple[bytes, str]:
    sources = b"\n".join((files(__name__) / name).read_bytes() for name in _SOURCES)
    body = b'(() => {\n"use strict";\n' + jsmin(sources) + b"})();\n"
    body = gzip.compress(body, mtime=0) if zipped else body
    return body, hashlib.sha256(body).hexdigest()[:16]

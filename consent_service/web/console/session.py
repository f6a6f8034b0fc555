"""Signing in. The secret key is exchanged for a session, and only that is kept."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from consent_service.api.access import public
from consent_service.api.cookies import CONSOLE_COOKIE, from_our_page, set_session_cookie
from consent_service.errors import ForbiddenError, UnauthorizedError
from consent_service.services import sessions

blueprint = Blueprint("session", __name__, url_prefix="/console")


@blueprint.before_request
def _refuse_other_sites() -> None:
    if request.method == "POST" and not from_our_page(request):
        raise ForbiddenError("this form must be sent from the console", "Origin")


@blueprint.get("", strict_slashes=False)
@public
def enter() -> ResponseReturnValue:
    with suppress(KeyError, UnauthorizedError):
        sessions.operator(request.cookies[CONSOLE_COOKIE])
        return redirect(url_for("console_sites.index"))
    return render_template("console/sign_in.html")


@blueprint.post("")
@public
def sign_in() -> ResponseReturnValue:
    try:
        cookie = sessions.sign_in(request.form["secret"].strip())
    except UnauthorizedError as error:
        return render_template("console/sign_in.html", error=error.detail), 401
    sessions.sign_out(request.cookies.get(CONSOLE_COOKIE, ""))  # Sign out could no longer reach it
    response = redirect(url_for("console_sites.index"), 303)
    set_session_cookie(response, CONSOLE_COOKIE, cookie)
    return response


@blueprint.post("/sign-out")
@public
def sign_out() -> ResponseReturnValue:
    sessions.sign_out(request.cookies.get(CONSOLE_COOKIE, ""))
    response = redirect(url_for("session.enter"), 303)
    response.delete_cookie(CONSOLE_COOKIE)
    return response

"""Pages for visitors are in the visitor's language. The console's are in English."""

from typing import Any

from flask import Blueprint, g, request
from flask.blueprints import BlueprintSetupState

from consent_service.api.language import request_language
from translations import ENGLISH, Message, _, listed, ngettext, pgettext

blueprint = Blueprint("language", __name__)
_VISITOR_PATHS = ("/preferences/", "/policies/")


@blueprint.app_template_global()
def page_language() -> str:
    if "language" not in g:
        g.language = request_language() if request.path.startswith(_VISITOR_PATHS) else ENGLISH
    return str(g.language)


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    templates = state.app.jinja_env
    templates.globals.update(_=_, ngettext=ngettext, pgettext=pgettext)
    templates.filters["listed"] = listed
    templates.finalize = _translated


def _translated(value: Any) -> Any:
    """Whatever a template prints passes through here."""
    return value.in_language(page_language()) if isinstance(value, Message) else value

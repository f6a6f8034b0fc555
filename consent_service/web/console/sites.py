"""The list of sites, adding one, and how often its advice is overruled."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from marshmallow import ValidationError
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from consent_service import limits, platforms
from consent_service.api.access import caller, requires
from consent_service.api.fields import is_name
from consent_service.api.overrules import PeriodSchema
from consent_service.api.problems import by_field
from consent_service.api.sites import SiteSchema, load_site
from consent_service.errors import InvalidError, MalformedError, NotFoundError
from consent_service.platforms.config_file import read_config_file
from consent_service.services import policies, sites
from consent_service.services.overrules import overrule_report
from consent_service.web.console.policy import following, policy_in
from policy_analysis.document import MAX_BYTES

blueprint = Blueprint("console_sites", __name__, url_prefix="/console")
_PAGE = 50


@blueprint.get("/sites")
@requires("sites")
def index() -> str:
    found = sites.list_sites(caller().tenant, request.args.get("after", ""), _PAGE + 1)
    return render_template("console/sites.html", sites=found[:_PAGE], more=found[_PAGE:])


@blueprint.route("/new-site", methods=["GET", "POST"])
@requires("sites")
def new() -> ResponseReturnValue:
    request.max_content_length = MAX_BYTES + limits.JSON_BYTES
    errors = []
    try:
        if request.method == "POST":
            return _add_site(request.form)
    except (InvalidError, MalformedError) as error:
        errors = [str(error)]
    except ValidationError as error:
        errors = [f"{each['field']}: {each['detail']}" for each in by_field(error.messages, ())]
    formats = platforms.CATALOGUE_FORMATS
    page = render_template("console/new_site.html", formats=formats, errors=errors[:10])
    return page, 422 if errors else 200


@blueprint.get("/sites/<site>/overrules")
@requires("sites")
def overrules(site: str) -> str:
    found = sites.get_site(caller().tenant, site)
    report = overrule_report(found, **PeriodSchema().load(request.args))
    settings = {setting.id: setting for setting in found.settings}
    return render_template("console/overrules.html", site=found, report=report, settings=settings)


def _add_site(form: Mapping[str, str]) -> Response:
    """Everything is checked before anything is stored."""
    tenant, name, url = caller().tenant, form["name"].strip(), form["policy_url"].strip()
    site_id = form["site"].strip() or "-".join(re.findall(r"\w+", name.lower()))
    if not is_name(site_id) or "/" in site_id or not site_id.strip("."):
        raise InvalidError(f"must be 1 to {limits.NAME_CHARACTERS} characters, with no slash", "id")
    with suppress(NotFoundError):
        sites.get_site(tenant, site_id)
        raise InvalidError(f"there is already a site {site_id!r}; give this one another", "id")
    policy = policy_in(file) if (file := request.files.get("policy")) else None
    if policy and url:
        raise InvalidError("give its address or a file, not both", "policy")
    body = SiteSchema().load({"name": name, "policy_url": url or None, "settings": []})
    if catalogue := request.files.get("catalogue"):
        imported = _imported(site_id, catalogue, form["format"] or None)
        # A watched address would replace an uploaded policy at its next check.
        body = imported | {"name": name} | ({"policy_url": url or None} if url or policy else {})
    site = sites.save_site(tenant, site_id, **body)
    if policy or site.policy_url:
        return following(site, policies.upload(site, *policy) if policy else policies.refresh(site))
    return redirect(url_for("console_settings.show", site=site_id), 303)


def _imported(site_id: str, file: FileStorage, format: str | None) -> dict[str, Any]:
    config = read_config_file(file.read(limits.JSON_BYTES + 1), str(file.filename), format)
    if format is None and not (isinstance(config, dict) and "settings" in config):
        raise InvalidError(f"say whose configuration {file.filename} is", "format")
    return load_site(site_id, config, format)[0]

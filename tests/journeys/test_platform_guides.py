"""Each guide's commands run as pasted, and give the reply that it shows."""

import gzip
import json

import pytest

from tests.support.guides import ROOT, run_shell, snippets
from tests.support.shop import HARSH_POLICY, SALE, publish

GUIDES = sorted(path.name for path in (ROOT / "docs" / "platforms").glob("*.md"))


@pytest.mark.parametrize("guide", GUIDES)
def test_guide(api, guide):
    *_, advice = (run_shell(command, api) for command in snippets(f"platforms/{guide}", "sh"))
    (shown,) = snippets(f"platforms/{guide}", "json")
    assert json.loads(advice)["platform"] == json.loads(shown)


def test_the_script_is_small_public_and_cached(api):
    del api.headers["Authorization"]
    reply = api.get("/consent.js")
    assert reply.headers["Content-Encoding"] == "gzip"
    assert len(gzip.compress(reply.content)) < 10_000
    assert api.get("/consent.js", headers={"Accept-Encoding": "identity"}).text == reply.text
    assert (
        api.get("/consent.js", headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304
    )


def test_a_site_with_no_catalogue_gets_one_from_its_policy(api):
    api.ok("PUT", "/v1/sites/shop", {"name": "Shop", "settings": []})
    assert api.get("/v1/sites/shop/proposed-settings").status_code == 404
    publish(api, HARSH_POLICY)
    (missing,) = [
        found
        for found in api.ok("GET", "/v1/sites/shop/disagreements")["disagreements"]
        if "is sold" in found["message"]
    ]
    assert (missing["kind"], missing["evidence"][0]["text"]) == ("no_setting", SALE)

    proposed = api.ok("GET", "/v1/sites/shop/proposed-settings")
    assert proposed["evidence"]["sale"][0]["text"] == SALE
    api.ok("PUT", "/v1/sites/shop", {"name": "Shop", "settings": proposed["settings"]})
    assert api.advice()["sale"]["decision"] == "deny"
    assert missing not in api.ok("GET", "/v1/sites/shop/disagreements")["disagreements"]


def test_a_banners_own_script_is_a_body(api):
    def put(script):
        return api.put("/v1/sites/shop?from=klaro", data=script)

    services = "{name: 'ga', purposes: ['analytics', 'marketing'], cookies: [/^_ga/]}, "
    services += "{name: 'matomo', purposes: ['analytics'], callback() {}}"
    assert put(f"var klaroConfig = {{services: [{services}]}};").status_code == 200
    assert put("var klaroConfig = {services: [").status_code == 400
    body = {"choices": {"ga": "deny", "matomo": "allow"}}
    reply = api.ok("POST", "/v1/sites/shop/recommendations?format=consent-mode", body)
    assert reply["platform"]["analytics_storage"] == "denied"


def test_a_tc_string_is_stored_as_choices(api):
    importing, advising = snippets("platforms/tcf.md", "sh")
    run_shell(importing, api)
    tc_string = json.loads(advising.split("'")[1])["tc_string"]
    api.ok("POST", "/v1/sites/shop/decisions", {"subject": "p", "tc_string": tc_string})
    advice = api.advice(subject="p")
    assert (advice["purpose-8"]["decision"], advice["purpose-8"]["source"]) == ("allow", "choice")
    assert (advice["vendor-2"]["decision"], advice["vendor-2"]["source"]) == ("deny", "choice")


@pytest.mark.parametrize(
    ("signal", "ruled_out"),
    [
        ({"gpp": "DBABLA~BVVqAAAAAQA.QA"}, set()),
        ({"gpp": "DBABLA~BVVaAAAAAQA.QA"}, {"brokers", "ads"}),
        ({"gpp": "DBABLA~BVVmAAAAAQA.QA"}, {"brokers", "ads", "metrics"}),
        ({"gpp": "DBABLA~BVVpAAAAAQA.QA"}, {"ads", "offers"}),
        ({"gpp": "DBABLA~BVVqAAAAAQA.YA"}, {"brokers", "ads", "metrics", "offers"}),
        ({"us_privacy": "1YYN", "gpp": ""}, {"brokers", "ads", "metrics"}),
        ({"us_privacy": "1YNN", "gpp": None}, set()),
    ],
)
def test_us_opt_outs_outrank_an_allow(api, signal, ruled_out):
    rows = [
        ("visits", "Count visits", "analytics", "first_party"),
        ("metrics", "Count visits", "analytics", "third_party"),
        ("offers", "Send you offers", "advertising", "first_party"),
        ("ads", "Show you ads", "advertising", "third_party"),
        ("brokers", "Sell your data", "sale", "third_party"),
    ]
    keys = ("id", "purpose", "category", "recipient")
    settings = [dict(zip(keys, row, strict=True), data_fields=["cookies"]) for row in rows]
    api.ok("PUT", "/v1/sites/shop", {"name": "Shop", "settings": settings})
    advice = api.advice(choices={row[0]: "allow" for row in rows}, **signal)
    denied = {id: one["source"] for id, one in advice.items() if one["decision"] == "deny"}
    assert denied == dict.fromkeys(ruled_out, "rule")

import json

import pytest

from tests.support.guides import EXAMPLES, run_shell, snippets
from tests.support.service import eventually
from tests.support.shop import HARSH_POLICY, KIND_POLICY, SHOP, publish, setting

SITE = "/v1/sites/shop"
KLARO = json.loads((EXAMPLES / "klaro.json").read_text())


def allow(api, subject, *settings):
    api.ok(
        "POST",
        f"{SITE}/decisions",
        {"subject": subject, "choices": dict.fromkeys(settings, "allow")},
    )


def result(api, method, path, body=None, **options):
    job = api.finished(api.ok(method, SITE + path, body, **options))
    assert job["status"] == "done", job
    return job["result"]


def attention(api):
    return api.ok("GET", "/v1/sites")["sites"][0]["attention"]


def is_reviewed(api, subject, setting):
    api.ok("GET", SITE)  # so that the next advice is of the site as it is now
    return api.advice(subject=subject)[setting]["review"]


def settings_of(api):
    return {one["id"]: one for one in api.ok("GET", SITE)["settings"]}


def test_one_thing_changes_and_the_rest_stays(shop):
    allow(shop, "ann", "picks", "statistics")
    assert shop.ok("PATCH", SITE, {"name": "Emporium"})["name"] == "Emporium"
    chat = setting("help/chat", "Chat with us", "functional", ["messages"])
    shop.ok("PUT", f"{SITE}/settings/help/chat", chat)
    wider = settings_of(shop)["picks"] | {"recipient": "third_party"}
    shop.ok("PUT", f"{SITE}/settings/picks", wider)
    shop.ok("DELETE", f"{SITE}/settings/stores")
    kept = [one["id"] for one in SHOP["settings"] if one["id"] != "stores"]
    assert list(settings_of(shop)) == [*kept, "help/chat"]
    assert is_reviewed(shop, "ann", "picks") and not is_reviewed(shop, "ann", "statistics")

    assert shop.delete(f"{SITE}/settings/stores").status_code == 404
    assert shop.put(f"{SITE}/settings/ads", json=chat).status_code == 422
    assert shop.put(f"{SITE}/confirmations/ads", json={"category": "necessary"}).status_code == 422
    assert shop.patch(SITE, json={"settings": []}).status_code == 422


def test_a_confirmation_outlasts_an_import_until_it_is_undone_or_reworded(api):
    def guesses(config=KLARO):
        return [one["setting"] for one in api.ok("PUT", f"{SITE}?from=auto", config)["guesses"]]

    def confirm():
        api.ok("PUT", f"{SITE}/confirmations/clips", {"category": "personalization"})

    assert guesses() == ["clips"] and "unconfirmed" in attention(api)
    confirm()
    assert guesses() == [] and settings_of(api)["clips"]["category"] == "personalization"
    api.ok("DELETE", f"{SITE}/confirmations/clips")
    assert settings_of(api)["clips"]["unconfirmed"] and guesses() == ["clips"]
    confirm()
    assert guesses({"services": [{"name": "clips", "purposes": ["zorbing"]}]}) == ["clips"]


def test_the_integration_guide(api):
    *_, made = (run_shell(step, api) for step in snippets("integration.md", "sh"))
    assert json.loads(made)["secret"].startswith("pk_")
    eventually(lambda: attention(api) == [])
    assert "data-key" in api.get("/docs").text


def test_an_address_moves_with_its_selector_and_can_be_removed(watched):
    api = watched.api
    api.ok("PATCH", SITE, {"policy_selector": "main"})
    assert api.ok("PATCH", SITE, {"policy_url": f"{watched.url}/gone"})["policy_selector"] == "main"
    eventually(lambda: attention(api) == ["failing"])
    api.ok("PATCH", SITE, {"policy_url": None})
    assert publish(api, HARSH_POLICY)["revision"] == 2
    assert api.post(f"{SITE}/policy/refresh").status_code == 409
    assert attention(api) == ["worse"]


def test_a_withdrawn_revision_is_undone_and_hidden_but_not_from_a_site_that_serves_it(watched):
    api = watched.api
    allow(api, "ann", "statistics")
    assert api.delete(f"{SITE}/policy/revisions/1").status_code == 409
    watched.change(HARSH_POLICY)
    assert is_reviewed(api, "ann", "statistics")

    assert result(api, "DELETE", "/policy/revisions/2") == {"outcome": "withdrawn", "revision": 3}
    assert "data brokers" not in watched.get()["text"]
    assert not is_reviewed(api, "ann", "statistics")
    assert (
        "withdrawn" in max(watched.events(), key=lambda e: e["data"]["revision"])["data"]["summary"]
    )
    visitor = api.token("ann", site="shop")
    for path in ("/revisions/2", "/diff?from=1&to=2", "/diff?from=2"):
        assert visitor.get(f"{SITE}/policy{path}").status_code == 404
    for page in ("/policies/shop?revision=2", "/policies/shop/changes?from=2"):
        assert visitor.get(page).status_code == 404
    assert not visitor.ok("GET", f"{SITE}/policy/diff")["changed"]
    assert watched.get("/revisions/2")["revision"] == 2

    assert watched.refresh()["result"] == {"outcome": "changed", "revision": 4}


def test_flapping_ends_when_one_text_is_said_to_stand(watched):
    api = watched.api
    assert api.put(f"{SITE}/policy/standing", json={"revision": 1}).status_code == 409
    watched.change(HARSH_POLICY)
    assert watched.change(KIND_POLICY) == {"outcome": "flapping", "revision": 2}
    assert "flapping" in attention(api)
    result(api, "PUT", "/policy/standing", {"revision": 1})
    for text in (HARSH_POLICY, KIND_POLICY, HARSH_POLICY):
        assert watched.change(text) == {"outcome": "unchanged", "revision": 1}
    assert attention(api) == []
    assert watched.change(f"{HARSH_POLICY}\nWe collect your location.")["revision"] == 3
    assert attention(api) == ["worse"]


def test_a_deleted_policy_leaves_choices_and_reopens_allows_that_rested_on_it(watched):
    api = watched.api
    api.ok(
        "POST",
        f"{SITE}/decisions",
        {"subject": "ann", "choices": {"picks": "allow", "ads": "deny"}},
    )
    api.ok("DELETE", f"{SITE}/policy")
    assert api.get(f"{SITE}/policy").status_code == 404
    assert api.ok("GET", SITE)["policy_url"] is None and watched.revisions() == []
    assert is_reviewed(api, "ann", "picks")
    assert api.advice(subject="ann")["ads"]["source"] == "choice"
    assert publish(api, HARSH_POLICY)["revision"] == 1


def test_a_preview_foretells_who_is_asked_again_and_publishes_nothing(watched):
    api = watched.api
    allow(api, "ann", "statistics", "picks")
    allow(api, "bob", "picks")
    api.ok("POST", f"{SITE}/decisions", {"subject": "cy", "choices": {"picks": "deny"}})
    site = api.ok("GET", SITE)

    wider = [
        one | {"recipient": "third_party"} for one in site["settings"] if one["id"] == "statistics"
    ]
    draft = result(api, "POST", "/preview", site | {"settings": wider})
    changes = {one["setting"]: one["change"] for one in draft["settings"]}
    assert (draft["asked_again"], changes["statistics"], changes["picks"]) == (
        1,
        "edited",
        "removed",
    )

    draft = result(api, "POST", "/policy/preview", data=HARSH_POLICY)
    assert (draft["people"], draft["asked_again"]) == (3, 2)
    assert (api.ok("GET", SITE), watched.revisions(), watched.deliveries()) == (site, [1], [])

    publish(api, HARSH_POLICY)
    assert watched.get("/revisions")["revisions"][0]["summary"] == draft["summary"]
    people = [api.advice(subject=subject) for subject in ("ann", "bob", "cy")]
    for row in draft["settings"]:
        assert row["after"] == api.advice()[row["setting"]]["decision"]
        assert row["asked_again"] == sum(one[row["setting"]]["review"] for one in people)


@pytest.mark.parametrize("data", ["personal information", "location"])
def test_a_sale_is_named_on_a_site_with_no_settings(api, data):
    api.ok("PUT", SITE, {"name": "Shop", "settings": []})
    promise = "We do not sell or share your personal information."
    publish(api, KIND_POLICY)
    publish(api, KIND_POLICY.replace(promise, f"We sell your {data} to data brokers."))
    diff = api.ok("GET", f"{SITE}/policy/diff")
    assert diff["material"] and diff["summary"].startswith("Worse") and "sold" in diff["summary"]

"""A site corrects what we found in its policy, and visitors see that it did."""

import json

from playwright.sync_api import expect

from tests.support.guides import EXAMPLES
from tests.support.npm import node_modules
from tests.support.pages import assert_accessible_everywhere, follow, press, text_of
from tests.support.shop import HARSH_POLICY, KIND_POLICY, SALE, publish
from tests.support.website import Website

SITE = "/v1/sites/shop"
FOREVER = "We keep your personal information indefinitely."
PARTNERS = "Friends of the shop <b>benefit</b> too."


def correct(api, sentence, fact, value, **more):
    body = {"sentence": sentence, "fact": fact, "value": value} | more
    return api.ok("POST", f"{SITE}/corrections", body)


def statuses(api):
    return [one["status"] for one in api.ok("GET", f"{SITE}/corrections")["corrections"]]


def allow(api, subject):
    api.ok("POST", f"{SITE}/decisions", {"subject": subject, "choices": {"language": "allow"}})


def advice(api, subject=None):
    api.ok("GET", SITE)  # so that the next advice is of the site as it is now
    return api.advice(subject=subject)["language"]


def test_denying_a_sale_is_shown_and_changes_nothing_else(shop):
    publish(shop, KIND_POLICY)
    allow(shop, "ann")
    publish(shop, HARSH_POLICY)
    shop.ok("PUT", "/v1/subjects/bob/preferences", {"limits": ["never_sold"]})
    before = {who: advice(shop, who) for who in (None, "ann", "bob")}
    assert before["ann"]["review"] and before["bob"]["source"] == "preference"

    made = correct(shop, "data brokers", "sold", False)
    assert (made["sentence"], made["status"]) == (SALE, "shown")
    assert made["key"] in [key["id"] for key in shop.ok("GET", "/v1/keys")["keys"]]
    assert correct(shop, SALE, "sold", False) == made
    for who, old in before.items():
        new = advice(shop, who)
        says = f"{made['site_says']} Our advice does not rely on that."
        assert new["reasons"] == [*old["reasons"], f"“{SALE}” {says}"]
        assert new["evidence"][0] == old["evidence"][0] | {"site_says": says}
        assert new | {"reasons": 0, "evidence": 0} == old | {"reasons": 0, "evidence": 0}


def test_a_correction_lasts_while_its_sentence_does_and_allows_lapse_with_it(shop):
    publish(shop, HARSH_POLICY)
    allow(shop, "before")
    made = correct(shop, FOREVER, "retention", None)
    allow(shop, "during")
    publish(shop, f"{HARSH_POLICY}\n{PARTNERS}")
    shop.ok("PATCH", SITE, {"name": "Emporium"})
    assert statuses(shop) == ["applied"] and advice(shop)["facts"]["retention"] is None
    assert not advice(shop, "during")["review"]

    reworded = HARSH_POLICY.replace("We keep your", "We store your")
    preview = shop.finished(shop.ok("POST", f"{SITE}/policy/preview", data=reworded))["result"]
    assert preview["asked_again"] == 1
    publish(shop, reworded)
    assert statuses(shop) == ["ended"] and advice(shop, "during")["review"]

    publish(shop, HARSH_POLICY)
    assert not advice(shop, "during")["review"]
    shop.ok("DELETE", f"{SITE}/corrections/{made['id']}")
    assert advice(shop, "during")["review"] and not advice(shop, "before")["review"]
    assert statuses(shop) == ["withdrawn"]
    shop.ok("DELETE", f"{SITE}/policy")
    assert statuses(shop) == []


def test_a_missed_sale_asks_again_and_bad_corrections_are_refused(shop):
    body = {"sentence": PARTNERS, "fact": "sold", "value": True}
    assert shop.post(f"{SITE}/corrections", json=body).status_code == 409
    publish(shop, f"{KIND_POLICY}\n{PARTNERS}")
    allow(shop, "ann")
    for wrong in (
        {"sentence": SALE},
        {"value": 1},
        {"value": ["others"]},
        {"fact": "shared"},
        {"fact": "retention", "value": "stated"},
    ):
        assert shop.post(f"{SITE}/corrections", json=body | wrong).status_code == 422, wrong
    assert shop.post(f"{SITE}/corrections", json=body | {"setting": "no"}).status_code == 404
    assert shop.delete(f"{SITE}/corrections/none").status_code == 404

    correct(shop, **body, setting="language")
    assert "the site has since corrected" in advice(shop, "ann")["reasons"][0]
    sold = {
        one["setting"]: one["findings"][0] for one in shop.ok("GET", f"{SITE}/findings")["settings"]
    }
    assert (sold["language"]["quote"]["text"], sold["picks"]["value"]) == (PARTNERS, False)
    assert "May be sold" in sold["language"]["quote"]["site_says"]
    assert PARTNERS.replace("<", "&lt;").replace(">", "&gt;") in shop.get("/policies/shop").text
    correct(shop, PARTNERS, "sold", None, setting="language")
    assert statuses(shop) == ["withdrawn", "no_effect"]


def test_a_correction_made_in_the_console_is_on_every_page_that_visitors_see(shop, console):
    publish(shop, HARSH_POLICY)
    allow(shop, "ann")
    console.goto(f"{shop.url}/console/sites/shop")
    follow(console, "Findings")
    follow(console, "Correct language")
    console.get_by_label("The sentence").fill("We are nice.")
    console.get_by_label("What it says").select_option(label="Not sold")
    press(console, "Record the correction")
    assert "The sentence is not in the policy" in text_of(console)
    console.get_by_label("The sentence").fill(SALE)
    console.get_by_label("every setting").check()
    press(console, "Record the correction")
    assert "advice does not follow it" in text_of(console)
    follow(console, "Correct language")
    console.get_by_role("row", name="indefinitely").get_by_role("link", name="misread").click()
    expect(console.get_by_label("The sentence")).to_have_value(FOREVER)
    assert_accessible_everywhere(console)
    press(console, "Record the correction")
    assert statuses(shop) == ["shown", "applied"]

    link = shop.ok("POST", "/v1/subjects/ann/tokens", {"site": "shop"})["preferences_path"]
    console.goto(shop.url + link)
    assert "how long it is kept. This follows the site’s own correction" in text_of(console)
    assert "now treats your data differently" not in text_of(console)
    for path in ("/preferences/shop/settings", "/policies/shop", "/console/sites/shop/findings"):
        console.goto(shop.url + path)
        for shown in (FOREVER, "says nothing about how long data is kept", "means “Not sold”"):
            assert shown in text_of(console), path
        assert_accessible_everywhere(console)
    with console.expect_navigation():
        console.get_by_role("button", name="Withdraw").first.click()
    assert statuses(shop) == ["shown", "withdrawn"]


def test_the_panel_shows_a_correction_beside_its_sentence(api, page):
    klaro = (EXAMPLES / "klaro.json").read_text()
    api.ok("PUT", f"{SITE}?from=klaro", json.loads(klaro))
    publish(api, HARSH_POLICY)
    correct(api, FOREVER, "retention", None)
    with Website() as website:
        key = api.ok("POST", "/v1/keys", {"site": "shop", "origins": [website.url]})["secret"]
        library = (node_modules() / "klaro" / "dist" / "klaro.js").read_bytes()
        website.serve("/klaro.js", library, content_type="text/javascript; charset=utf-8")
        tag = f'<script src="{api.url}/consent.js" data-site="shop" data-key="{key}"></script>'
        banner = (
            f'<body><script>var klaroConfig = {klaro}</script><script src="/klaro.js"></script>'
        )
        page.goto(website.serve("/", tag + banner))
        entry = page.get_by_role("region", name="Suggested for you").get_by_role("listitem").first
        entry.get_by_role("button").click()
        expect(entry).to_contain_text(f"“{FOREVER}”According to the site")
        assert entry.text_content().count(FOREVER) == entry.text_content().count(SALE) == 1


def test_a_person_who_chose_under_a_withdrawn_revision_is_led_to_the_policy(shop, page):
    publish(shop, KIND_POLICY)
    publish(shop, HARSH_POLICY)
    allow(shop, "ann")
    shop.finished(shop.ok("DELETE", f"{SITE}/policy/revisions/2"))
    link = shop.ok("POST", "/v1/subjects/ann/tokens", {"site": "shop"})["preferences_path"]
    page.goto(shop.url + link)
    assert "since withdrawn" in text_of(page) and "See every change" not in text_of(page)
    follow(page, "Read the policy as it is now")
    assert "We do not sell" in text_of(page)

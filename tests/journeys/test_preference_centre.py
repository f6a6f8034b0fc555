import json
import time

import pytest

from tests.support.pages import assert_accessible_everywhere, follow, press, self_contained, text_of
from tests.support.service import Api
from tests.support.shop import HARSH_POLICY, KIND_POLICY, SALE, SHOP, publish, setting
from translations import LANGUAGES

OPTIONAL = {each["id"] for each in SHOP["settings"]} - {"basket"}


@pytest.fixture
def plain_page(browser):
    with browser.new_context(java_script_enabled=False) as context:
        yield context.new_page()


def link(api, **more):
    reply = api.ok("POST", "/v1/subjects/ann/tokens", {"site": "shop", **more})
    return api.url + reply["preferences_path"]


def open_settings(page, api):
    page.goto(link(api))
    follow(page, "Settings")


def pick(page, purpose, answer):
    page.get_by_role("radiogroup", name=purpose).get_by_label(answer).check()


def choices(api):
    reply = api.get("/v1/subjects/ann")
    return reply.json()["choices"].get("shop", {}) if reply.ok else {}


def decisions(api):
    return {name: choice["decision"] for name, choice in choices(api).items()}


def test_from_the_first_question_to_a_worse_policy(shop, page):
    publish(shop, KIND_POLICY)
    with self_contained(page, shop.url):
        page.goto(link(shop))
        assert_accessible_everywhere(page)
        while "Would you allow this?" in text_of(page):
            press(page, "Skip")
        assert page.locator(":checked").count() == 0
        assert page.get_by_label("Let me delete my data").count() == 0  # the policy promises it
        assert_accessible_everywhere(page)
        page.get_by_label("What I would most likely choose").check()
        press(page, "Save and continue")
        assert "Not sold" in page.locator(".facts").first.inner_text()
        assert page.locator(".setting", has_text="We suggest").count() == len(OPTIONAL)
        assert_accessible_everywhere(page)
        assert not choices(shop)

        pick(page, "Count visits", "Allow")
        press(page, "Save my choices")
        assert decisions(shop) == {"statistics": "allow"}
        assert "What changed" not in text_of(page)

        publish(shop, HARSH_POLICY)
        page.goto(link(shop))
        changed = page.get_by_role("region", name="What changed since you chose")
        assert "1 setting that you allowed needs another look" in changed.inner_text()
        assert page.locator(":checked").count() == 0
        assert_accessible_everywhere(page)
        assert "Worse May be sold." in text_of(page)
        changed.locator("summary").click()
        changed.locator("blockquote", has_text=SALE).get_by_role("link").first.click()
        assert page.locator("#quote").inner_text() in SALE
        page.go_back()
        follow(page, "See every change to the policy")
        assert "data brokers" in text_of(page)


def test_onboarding_answers_guide_and_consent_to_nothing(shop, plain_page):
    page, asked = plain_page, set()
    page.goto(link(shop))
    for answer in ("Skip", "Yes", "No"):
        asked.add(page.locator("h2").inner_text())
        press(page, answer)
    held = shop.ok("GET", "/v1/subjects/ann")
    assert len(asked) == 3
    assert [s["decision"] for s in held["responses"]["onboarding"]["stated"]] == ["allow", "deny"]
    assert held["choices"] == {}
    follow(page, "Settings")
    assert "Your privacy choices" in text_of(page)
    assert page.locator(":checked").count() == 0


def test_an_answer_is_followed_and_can_be_changed_or_withdrawn(shop, page):
    def picks():
        return shop.advice(subject="ann")["picks"]

    scenarios = {"picks": "allow", "statistics": "deny"}
    shop.ok("POST", "/v1/sites/shop/onboarding", {"subject": "ann", "scenarios": scenarios})
    assert picks()["decision"] == "allow"
    page.goto(link(shop))
    follow(page, "Your answers")
    assert_accessible_everywhere(page)
    assert (
        page.get_by_role("radiogroup", name="Recommend products").get_by_label("Yes").is_checked()
    )
    pick(page, "Recommend products", "No")
    press(page, "Save my answers")
    assert picks()["reasons"][0] == "You said no to this before."
    with page.expect_navigation():
        page.locator(".setting", has_text="Recommend products").get_by_text("Withdraw").click()
    held = shop.ok("GET", "/v1/subjects/ann")["responses"]["onboarding"]["stated"]
    assert [each["setting"]["id"] for each in held] == ["statistics"]


def test_limits_are_shown_as_held_and_can_be_dropped(shop, plain_page):
    path = "/v1/subjects/ann/preferences"
    shop.ok("PUT", path, {"limits": ["never_sold", "no_ai_training"], "caution": 0.3})
    plain_page.goto(link(shop))
    follow(plain_page, "Your answers")
    assert plain_page.get_by_label("Never sell my data").is_checked()
    plain_page.get_by_label("Never sell my data").uncheck()
    press(plain_page, "Save my answers")
    held = shop.ok("GET", "/v1/subjects/ann")["preferences"]
    assert (held["limits"], held["caution"]) == (["no_ai_training"], 0.3)


def test_use_suggestions_saves_what_it_listed_and_keeps_own_picks(shop, plain_page):
    page, advice = plain_page, shop.advice()
    open_settings(page, shop)
    listed = page.get_by_role("region", name="All at once").locator("li").all_inner_texts()
    allowed = [s for s in SHOP["settings"][1:] if advice[s["id"]]["decision"] == "allow"]
    assert allowed and listed == [each["purpose"] for each in allowed]
    assert shop.get("/v1/subjects/ann").status_code == 404

    pick(page, allowed[0]["purpose"], "Refuse")
    press(page, "Use suggestions")
    suggested = {name: advice[name]["decision"] for name in OPTIONAL}
    assert decisions(shop) == suggested | {allowed[0]["id"]: "deny"}
    assert all(choice["advice_shown"] for choice in choices(shop).values())
    assert {choice["method"] for choice in choices(shop).values()} == {"suggestions"}
    assert [name for name, c in choices(shop).items() if c["independent"]] == [allowed[0]["id"]]


def test_reject_all_looks_like_use_suggestions_and_refuses_everything(shop, page):
    open_settings(page, shop)
    look = """button => { const style = getComputedStyle(button); return [button.offsetWidth,
        button.offsetHeight, style.font, style.color, style.background, style.border] }"""
    reject, use = (page.get_by_role("button", name=n) for n in ("Reject all", "Use suggestions"))
    assert reject.evaluate(look) == use.evaluate(look)
    pick(page, "Show you ads", "Allow")
    press(page, "Reject all")
    assert decisions(shop) == dict.fromkeys(OPTIONAL, "deny")
    assert {choice["method"] for choice in choices(shop).values()} == {"reject_all"}


def test_the_keyboard_alone_saves_one_choice_and_no_suggestion(shop, page):
    open_settings(page, shop)
    for _ in range(8 + len(LANGUAGES)):  # past the skip link, three tabs, the list and two buttons
        page.keyboard.press("Tab")
    page.keyboard.press("Space")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert decisions(shop) == {"language": "deny"}


def test_an_allow_is_not_saved_under_a_policy_that_came_after_the_page(shop, plain_page):
    open_settings(plain_page, shop)
    pick(plain_page, "Count visits", "Allow")
    pick(plain_page, "Show you ads", "Refuse")
    publish(shop, HARSH_POLICY)
    press(plain_page, "Save my choices")
    assert "changed while you were reading" in text_of(plain_page)
    assert decisions(shop) == {"ads": "deny"}


def test_global_privacy_control_locks_advertising(shop, plain_page):
    plain_page.set_extra_http_headers({"Sec-GPC": "1"})
    open_settings(plain_page, shop)
    assert "Global Privacy Control" in text_of(plain_page)
    assert plain_page.get_by_role("radiogroup", name="Show you ads").count() == 0


def test_opting_out_of_training_downloading_and_erasing(shop, page):
    shop.ok("POST", "/v1/sites/shop/decisions", {"subject": "ann", "choices": {"ads": "deny"}})
    page.goto(link(shop))
    follow(page, "Your data")
    press(page, "Keep my choices out of training")
    assert_accessible_everywhere(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    held = json.loads(download.value.path().read_bytes())
    assert held == shop.ok("GET", "/v1/subjects/ann")
    assert held["preferences"]["train"] is False

    page.get_by_label("I understand").check()
    press(page, "Erase my data")
    assert "We hold nothing on you" in text_of(page)
    assert shop.get("/v1/subjects/ann").status_code == 404


def test_a_sites_own_text_stays_text(api, plain_page):
    odd = setting('a:"b".$c', "<b>Bold</b> & co", "analytics", ["<i>field</i>"])
    api.ok("PUT", "/v1/sites/shop", {"name": "<u>Shop</u>", "settings": [odd]})
    open_settings(plain_page, api)
    assert plain_page.locator("b, i, u").count() == 0
    pick(plain_page, odd["purpose"], "Allow")
    press(plain_page, "Save my choices")
    assert decisions(api) == {odd["id"]: "allow"}


def test_an_expired_link_gets_a_page_and_a_program_a_problem(shop, page):
    address = link(shop, seconds=1)
    time.sleep(1)
    assert page.goto(address).status == 401
    assert "This link has expired" in text_of(page)
    assert_accessible_everywhere(page)
    reply = shop.get(address.removeprefix(shop.url), headers={"Authorization": ""})
    assert reply.headers["Content-Type"] == "application/problem+json"


def test_a_link_works_once_and_leaves_no_credential_in_any_address(shop, plain_page):
    address, elsewhere = link(shop), Api(shop.url)
    path = address.removeprefix(shop.url)
    assert elsewhere.head(path).ok
    for _ in range(2):  # the same browser may come back by it
        reply = plain_page.goto(address)
        assert reply.ok and "key=" not in plain_page.url + plain_page.content()
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert reply.headers["cache-control"] == "no-store"
    assert elsewhere.get(path).status_code == 401
    (cookie,) = plain_page.context.cookies()
    assert cookie["httpOnly"]
    assert plain_page.request.get(f"{shop.url}/v1/subjects/ann").status == 401
    for credential in (cookie["value"], link(shop).partition("key=")[2]):
        assert Api(shop.url, credential).get("/v1/sites/shop").status_code == 401


def test_only_the_persons_own_link_for_this_site_opens_it(shop):
    shop.ok("PUT", "/v1/sites/other", SHOP)
    token, browser = shop.token("ann", site="shop"), Api(shop.url)
    for client in (shop, token):
        assert client.get("/preferences/shop/data/download").status_code == 403
    assert browser.get("/preferences/shop", params={"key": token.key}).status_code == 401
    path = link(shop).removeprefix(shop.url)
    assert browser.get(path.replace("/shop", "/other")).status_code == 401
    assert browser.get(path).ok
    assert browser.get("/preferences/other/settings").status_code == 401
    forged = browser.post("/preferences/shop/data/erase", headers={"Sec-Fetch-Site": "same-site"})
    assert forged.status_code == 401


def test_a_form_is_not_saved_for_the_next_person_in_that_browser(shop, plain_page):
    open_settings(plain_page, shop)
    other = shop.ok("POST", "/v1/subjects/bob/tokens", {"site": "shop"})["preferences_path"]
    plain_page.context.new_page().goto(shop.url + other)
    pick(plain_page, "Show you ads", "Allow")
    press(plain_page, "Save my choices")
    assert "not saved" in text_of(plain_page)
    assert shop.get("/v1/subjects/bob").status_code == 404


def older_tab(page, api, name):
    tab = page.context.new_page()
    tab.goto(link(api))
    follow(tab, name)
    return tab


def test_an_older_tab_turns_no_refusal_back_into_an_allow(shop, plain_page):
    publish(shop, KIND_POLICY)
    allowed = {"ads": "allow", "statistics": "allow"}
    shop.ok("POST", "/v1/sites/shop/decisions", {"subject": "ann", "choices": allowed})
    tab = older_tab(plain_page, shop, "Settings")
    open_settings(plain_page, shop)
    pick(plain_page, "Show you ads", "Refuse")
    press(plain_page, "Save my choices")
    pick(tab, "Recommend products", "Allow")
    press(tab, "Save my choices")
    assert "older than your latest choices" in text_of(tab)
    assert decisions(shop) == {"ads": "deny", "statistics": "allow", "picks": "allow"}
    assert {(c["surface"], c["policy_revision"]) for c in choices(shop).values()} == {
        ("preference_centre", 1)
    }
    pick(tab, "Show you ads", "Allow")
    press(tab, "Save my choices")
    assert decisions(shop)["ads"] == "allow"


def test_an_older_tab_loosens_no_answer_and_no_limit(shop, plain_page):
    def answer(said, **answers):
        body = {"subject": "ann", "scenarios": {"picks": said}, "answers": answers}
        shop.ok("POST", "/v1/sites/shop/onboarding", body)

    answer("allow", caution=1)
    answers, settings = (older_tab(plain_page, shop, name) for name in ("Your answers", "Settings"))
    answer("deny", caution=3, limits=["never_sold"])
    before = shop.ok("GET", "/v1/subjects/ann")["preferences"]
    press(answers, "Save my answers")
    assert "older than your latest choices" in text_of(answers)
    held = shop.ok("GET", "/v1/subjects/ann")
    assert held["preferences"] == before
    assert held["responses"]["onboarding"]["stated"][0]["decision"] == "deny"
    pick(settings, "Count visits", "Allow")
    press(settings, "Save my choices")
    assert not choices(shop)


def test_no_older_form_brings_back_an_erased_person(shop, plain_page):
    question = plain_page.context.new_page()
    question.goto(link(shop))
    shop.ok("POST", "/v1/sites/shop/decisions", {"subject": "ann", "choices": {"ads": "allow"}})
    tabs = {
        "Yes": question,
        "Reject all": older_tab(plain_page, shop, "Settings"),
        "Save my answers": older_tab(plain_page, shop, "Your answers"),
        "Keep my choices out of training": older_tab(plain_page, shop, "Your data"),
    }
    last = older_tab(plain_page, shop, "Your data")
    last.get_by_label("I understand").check()
    press(last, "Erase my data")
    for button, tab in tabs.items():
        press(tab, button)
        assert "nothing was saved" in text_of(tab)
    assert shop.get("/v1/subjects/ann").status_code == 404
    (erased,) = shop.ok("GET", "/v1/changes")["changes"]
    assert (erased["type"], erased["subject"]) == ("erased", "ann")

    follow(last, "Settings")
    press(last, "Reject all")
    assert decisions(shop) == dict.fromkeys(OPTIONAL, "deny")


def test_the_centre_links_back_to_the_site(shop, plain_page):
    def way_back(**more):
        plain_page.goto(link(shop, **more))
        follow(plain_page, "Your data")
        return plain_page.get_by_role("link", name="Back to Shop").get_attribute("href")

    origins = ["http://localhost:3000", "https://*.shop.example", "https://shop.example"]
    shop.ok("POST", "/v1/keys", {"site": "shop", "origins": origins})
    assert way_back() == "https://shop.example/"
    shop.ok("PATCH", "/v1/sites/shop", {"url": "https://shop.example/de/"})
    assert way_back() == "https://shop.example/de/"
    assert way_back(return_url="https://shop.example/?a=1&b") == "https://shop.example/?a=1&b"
    script = {"site": "shop", "return_url": "javascript://shop.example/%0aalert(1)"}
    assert shop.post("/v1/subjects/ann/tokens", json=script).status_code == 422


def test_a_signal_that_only_scripts_see_counts_as_it_does_in_the_banner(shop, page):
    shop.ok("POST", "/v1/sites/shop/decisions", {"subject": "ann", "choices": {"ads": "allow"}})
    page.add_init_script("navigator.globalPrivacyControl = true")
    page.goto(link(shop))
    page.get_by_text("Turned off by your browser").wait_for()
    press(page, "Save my choices")
    assert decisions(shop) == {"ads": "deny"}


def test_a_quote_opens_its_own_revision_which_says_that_it_is_old(shop, page):
    publish(shop, HARSH_POLICY)
    open_settings(page, shop)
    publish(shop, KIND_POLICY)
    page.locator("blockquote:visible", has_text=SALE).get_by_role("link").first.click()
    assert "".join(page.locator("mark").all_inner_texts()) == SALE
    assert "an earlier version" in page.get_by_role("complementary").inner_text()
    assert_accessible_everywhere(page)
    follow(page, "Read the policy as it is now")
    assert SALE not in text_of(page)
    assert page.get_by_role("complementary").count() == 0

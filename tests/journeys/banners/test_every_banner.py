"""What the browser script promises, on each real banner."""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.support.npm import node_modules
from tests.support.service import eventually


class Banner(NamedTuple):
    name: str
    earlier: dict  # the person's choices before this visit, which make the advice certain
    turns_on: str
    saved: str  # JavaScript for the optional switches that the platform has saved as on, or null
    on: list


C15T = (
    {"functionality": "deny", "measurement": "allow", "marketing": "deny"},
    "Analytics",
    """(({consents: c, consentInfo}) => consentInfo &&
        Object.keys(c).filter((name) => c[name] && name != "necessary"))(c15tStore.getState())""",
    ["measurement"],
)
BANNERS = [
    Banner(
        "klaro",
        {"chat": "deny", "matomo": "allow", "adsense": "deny", "clips": "deny"},
        "Matomo",
        """(({consents: c, confirmed}) => !confirmed ? null :
            Object.keys(c).filter((name) => c[name] && name != "basket"))(klaro.getManager())""",
        ["matomo"],
    ),
    Banner(
        "cookieconsent",
        {"functionality": "allow", "matomo": "deny", "hotjar": "deny", "ads": "deny"},
        "Language",
        """CookieConsent.getCookie("categories")?.filter((name) => name != "necessary") ?? null""",
        ["functionality"],
    ),
    Banner("c15t-react", *C15T),
    Banner("c15t-headless", *C15T),
]
LOOKS = """(node) => ["color", "backgroundColor", "fontSize", "fontWeight", "borderTop", "opacity"]
    .map((property) => getComputedStyle(node)[property])"""

pytestmark = pytest.mark.parametrize("banner", BANNERS, ids=lambda banner: banner.name)


def reject_button(page):
    return page.get_by_role("button", name=re.compile("reject all|decline", re.I)).first


def test_suggestions_are_shown_and_saved_only_on_a_click(site, page, banner):
    site.prepare(banner.name, banner.earlier).open()
    panel = page.get_by_role("region", name="Suggested for you")
    use = panel.get_by_role("button", name="Use suggestions")
    expect(panel.get_by_text("Turns on:").locator("..")).to_have_text(
        f"Turns on: {banner.turns_on}"
    )
    panel.get_by_role("button", name="Why?").click()
    expect(panel.get_by_text("You allowed this yourself.")).to_be_visible()
    page.evaluate((node_modules() / "axe-core" / "axe.min.js").read_text() + "; null")
    page.wait_for_function("!document.getAnimations().length")
    assert page.evaluate("axe.run('consent-suggestions')")["violations"] == []

    reject = reject_button(page)
    assert use.evaluate(LOOKS) == reject.evaluate(LOOKS)
    assert use.bounding_box()["height"] <= reject.bounding_box()["height"] + 1
    use.dispatch_event("click")  # as a script or an extension would
    assert page.evaluate(banner.saved) is None
    assert not page.context.cookies()

    with page.expect_response("**/decisions") as reported:
        use.click()
    assert page.evaluate(banner.saved) == banner.on
    expect(reject).to_be_hidden()
    sent = reported.value.request.post_data_json
    assert reported.value.ok
    assert (sent["choices"], sent["advice_shown"]) == (banner.earlier, True)
    assert sent["method"] == "suggestions"


def test_a_first_refusal_is_learnt(site, page, banner):
    site.prepare(banner.name).open()
    page.get_by_role("button", name="Use suggestions").wait_for()
    with page.expect_response("**/decisions"):
        reject_button(page).click()
    held = eventually(lambda: site.api.get("/v1/subjects/p").json().get("choices"))["shop"]
    assert {name: choice["decision"] for name, choice in held.items()} == dict.fromkeys(
        banner.earlier, "deny"
    )
    assert {choice["method"] for choice in held.values()} == {"reject_all"}


def test_accept_all_is_reported_as_that(site, page, banner):
    site.prepare(banner.name).open()
    page.get_by_role("button", name="Use suggestions").wait_for()
    with page.expect_response("**/decisions") as reported:
        page.get_by_role("button", name=re.compile("accept all|that's ok", re.I)).first.click()
    assert reported.value.request.post_data_json["method"] == "accept_all"


def test_the_banner_works_while_the_service_hangs(site, page, banner):
    page.route("**/consent.js", lambda route: None)
    site.prepare(banner.name).open()
    reject_button(page).click()
    expect(reject_button(page)).to_be_hidden()
    assert page.evaluate(banner.saved) == []

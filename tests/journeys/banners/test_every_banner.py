"""What the browser script promises, on each real banner."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.banners import (
    BANNERS,
    lines,
    reject_button,
    suggested_on,
    use_button,
)
from tests.support.npm import node_modules
from tests.support.service import eventually
from tests.support.shop import HARSH_POLICY, SALE, publish

LOOKS = """(node) => ["color", "backgroundColor", "fontSize", "fontWeight", "borderTop", "opacity"]
    .map((property) => getComputedStyle(node)[property])"""

pytestmark = pytest.mark.parametrize("banner", BANNERS, ids=lambda banner: banner.name)


def test_suggestions_are_shown_and_saved_only_on_a_click(site, page, banner):
    site.prepare(banner.name, banner.earlier).open()
    panel = page.get_by_role("region", name="Suggested for you")
    use = panel.get_by_role("button", name="Use suggestions")
    assert suggested_on(page) == [banner.label]
    expect(lines(page)).to_have_count(len(banner.earlier))
    expect(panel.get_by_text("You allowed this yourself.")).to_be_hidden()
    lines(page).first.click()
    expect(panel.get_by_text("You allowed this yourself.")).to_be_visible()
    page.evaluate((node_modules() / "axe-core" / "axe.min.js").read_text() + "; null")
    page.wait_for_function("!document.getAnimations().length")
    assert page.evaluate("axe.run('consent-suggestions')")["violations"] == []

    reject = reject_button(page)
    eventually(lambda: use.evaluate(LOOKS) == reject.evaluate(LOOKS), 10)
    assert use.bounding_box()["height"] <= reject.bounding_box()["height"] + 1
    use.dispatch_event("click")  # as a script or an extension would
    assert page.evaluate(banner.saved) is None
    assert not page.context.cookies()

    with page.expect_response("**/decisions*"):
        use.click()
    assert banner.on(page) == [banner.setting]
    expect(reject).to_be_hidden()
    held = site.held()
    assert {name: one["decision"] for name, one in held.items()} == banner.earlier
    how = {(one["advice_shown"], one["method"], one["surface"]) for one in held.values()}
    assert how == {(True, "suggestions", "banner")}


def test_a_first_refusal_is_learnt(site, page, banner):
    site.prepare(banner.name).open()
    use_button(page).wait_for()
    with page.expect_response("**/decisions*"):
        reject_button(page).click()
    held = site.held()
    assert {name: choice["decision"] for name, choice in held.items()} == dict.fromkeys(
        banner.earlier, "deny"
    )
    assert {choice["method"] for choice in held.values()} == {"reject_all"}


def test_the_banner_works_while_the_service_hangs(site, page, banner):
    page.route("**/consent.js", lambda route: None)
    site.prepare(banner.name).open()
    reject_button(page).click()
    expect(reject_button(page)).to_be_hidden()
    assert page.evaluate(banner.saved) == []


def test_on_a_phone_the_banner_stays_on_screen_with_a_line_open(site, page, banner):
    page.set_viewport_size({"width": 360, "height": 560})
    site.prepare(banner.name, known=False)
    publish(site.api, HARSH_POLICY)
    site.open()
    lines(page).last.click()
    expect(page.get_by_role("link", name=SALE).last).to_be_in_viewport()
    box = page.locator(".cookie-notice, .cm, [data-testid$=banner-card], #banner").bounding_box()
    assert 0 <= box["y"] <= box["y"] + box["height"] <= 560
    top = page.get_by_text(re.compile("^(Hi! Could|We use cookies|We value|May we use)"))
    top.scroll_into_view_if_needed()
    expect(top).to_be_in_viewport(ratio=0.95)
    assert site.requests == ["GET recommendations"]

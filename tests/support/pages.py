"""Using the service's pages as a person does, and the checks that every page has to pass."""

from contextlib import contextmanager

from tests.support.accessibility import assert_accessible

PHONE, DESKTOP = {"width": 320, "height": 640}, {"width": 1100, "height": 800}


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def text_of(page):
    return " ".join(page.locator("main").inner_text().split())


def assert_accessible_everywhere(page):
    for size, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)


@contextmanager
def self_contained(page, origin):
    """Meanwhile the page asks nothing of anyone else, and breaks no content security policy."""
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    yield
    assert requests
    assert all(url.startswith(f"{origin}/") for url in requests), requests
    assert not any("Content Security Policy" in message for message in messages), messages


def sign_in(page, url, key):
    page.goto(f"{url}/console")
    page.get_by_label("Secret key").fill(key)
    press(page, "Sign in")


def file(name, text, kind="text/plain"):
    return {"name": name, "mimeType": kind, "buffer": text.encode()}

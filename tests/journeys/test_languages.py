"""A visitor who reads German or French."""

from tests.support.pages import PHONE, assert_accessible_everywhere, follow, press, text_of
from tests.support.shop import HARSH_POLICY, KIND_POLICY, SALE, SHOP, publish
from translations.catalogues import catalogue

ADVICE = "/v1/sites/shop/recommendations"


def without_words(reply):
    return [{**one, "reasons": len(one["reasons"])} for one in reply["recommendations"]]


def reasons_in(reply):
    return {reason for one in reply["recommendations"] for reason in one["reasons"]}


def test_only_the_reasons_change_with_the_language(shop):
    publish(shop, HARSH_POLICY)
    english = shop.ok("POST", ADVICE)
    assert (english["language"], english["policy_language"]) == ("en", "en")
    for body, accepted, language, label in (
        ({"language": "de-CH"}, "fr", "de", "Verkauf möglich."),
        ({}, "zz, de;q=0.5, fr-CA;q=0.8", "fr", "Vente possible."),
        ({"language": "zz"}, "fr;q=0, de;q=0.1", "de", "Verkauf möglich."),
    ):
        reply = shop.ok("POST", ADVICE, body, headers={"Accept-Language": accepted})
        assert reply["language"] == language and label in reasons_in(reply)
        assert reasons_in(reply).isdisjoint(reasons_in(english))
        assert without_words(reply) == without_words(english)
    assert shop.ok("POST", ADVICE, headers={"Accept-Language": "*, ;q=x"}) == english
    batch = shop.ok("POST", f"{ADVICE}/batch", {"people": [{"language": "fr"}, {}]})
    assert [one["language"] for one in batch["results"]] == ["fr", "en"]


def translate_statistics(api, **german):
    body = SHOP["settings"][3] | {
        "translations": {"de-AT": {"purpose": "Besuche zählen", **german}}
    }
    return api.put("/v1/sites/shop/settings/statistics", json=body)


def test_a_sites_translations_are_shown_and_lapse_nothing(shop):
    choices = {"subject": "ann", "choices": {"statistics": "allow"}}
    shop.ok("POST", "/v1/sites/shop/decisions", choices)
    assert translate_statistics(shop, data_fields=["Seiten", "mehr"]).status_code == 422
    assert translate_statistics(shop, data_fields=["besuchte Seiten"]).ok
    assert shop.ok("PUT", "/v1/sites/shop", shop.ok("GET", "/v1/sites/shop"))
    assert shop.advice(subject="ann")["statistics"]["source"] == "choice"
    reply = shop.ok("GET", f"{ADVICE}?format=klaro&language=de")
    assert reply["switches"]["statistics"] == {"statistics": "Besuche zählen"}
    asked = shop.ok("POST", "/v1/sites/shop/questions", {"language": "de", "count": 20})
    (statistics,) = (one for one in asked["questions"] if one["id"] == "statistics")
    assert statistics["data_fields"] == ["besuchte Seiten"]


def test_a_translated_survey_is_answered_by_its_own_labels(shop):
    english, french = (
        shop.ok("GET", f"/v1/surveys/consent-study?language={t}") for t in ("en", "fr")
    )
    assert all(
        a["prompt"] != b["prompt"] for a, b in zip(english["items"], french["items"], strict=True)
    )
    answers = {"review_frequency": french["items"][-1]["options"][-1]["label"]}
    body = {"subject": "ann", "answers": answers}
    assert shop.ok("POST", "/v1/surveys/consent-study/responses", body)["scores"]["vigilance"] == 1
    caution = shop.ok("GET", "/v1/sites/shop/onboarding?language=de")["items"][1]["labels"][-1]
    shop.ok(
        "POST", "/v1/sites/shop/onboarding", {"subject": "ann", "answers": {"caution": caution}}
    )
    assert shop.ok("GET", "/v1/subjects/ann")["preferences"]["caution"] == 1


def assert_in_german(page):
    """No line is one of our messages in English, and the longer words still fit a phone."""
    assert page.locator("html").get_attribute("lang") == "de"
    lines = {line.strip() for line in page.locator("body").inner_text().splitlines()} - {""}
    assert [line for line in lines if catalogue("de").gettext(line) != line] == []
    assert_accessible_everywhere(page)


def test_the_language_of_a_link_outranks_the_browsers_on_every_page_until_switched(shop, browser):
    translate_statistics(shop)
    publish(shop, KIND_POLICY)
    path = shop.ok("POST", "/v1/subjects/ann/tokens", {"site": "shop"})["preferences_path"]
    with browser.new_context(locale="fr-FR", viewport=PHONE) as context:
        page = context.new_page()
        page.goto(f"{shop.url}{path}&language=de-CH")
        assert_in_german(page)
        follow(page, "Einstellungen")
        page.get_by_role("radiogroup", name="Besuche zählen").get_by_label("Erlauben").check()
        press(page, "Auswahl speichern")
        publish(shop, HARSH_POLICY)
        for tab in ("Ihre Antworten", "Ihre Daten", "Einstellungen"):
            follow(page, tab)
            assert_in_german(page)
        assert "Sie hatten das erlaubt, doch" in text_of(page)
        assert f"„{SALE}“" in page.locator("blockquote [lang=en]").all_text_contents()
        follow(page, "Alle Änderungen der Datenschutzerklärung ansehen")
        assert_in_german(page)
        page.get_by_role("link", name="Jetzt: Fassung 2").click()
        page.get_by_label("Stellen Sie eine Frage").fill("Werden meine Daten verkauft?")
        press(page, "Fragen")
        assert SALE in page.locator(".question blockquote[lang=en]").first.inner_text()
        assert "Auf einen Blick" in text_of(page)
        follow(page, "English")
        assert "At a glance" in text_of(page)

        page.goto(f"{shop.url}/preferences/shop/settings")
        assert "Vos choix de confidentialité" in text_of(page)
        page.goto(f"{shop.url}/policies/shop?revision=9")
        assert "Cette page n’existe pas" in text_of(page)
        context.clear_cookies()
        page.goto(shop.url + path)
        assert "Ce lien a expiré" in text_of(page)
        page.goto(f"{shop.url}/console")
        assert page.locator("html").get_attribute("lang") == "en"

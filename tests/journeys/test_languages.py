"""A visitor who reads German or French."""

from tests.support.shop import HARSH_POLICY, publish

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

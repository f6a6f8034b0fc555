from concurrent.futures import ThreadPoolExecutor

import pytest

from consent_service.storage.database import collection
from tests.support.service import Api
from tests.support.shop import HARSH_POLICY, KIND_POLICY, SHOP, publish

ONCE = {"Idempotency-Key": "first"}
PREFERENCES, DECISIONS = "/v1/subjects/ann/preferences", "/v1/sites/shop/decisions"
ONBOARDING, SURVEY = "/v1/sites/shop/onboarding", "/v1/surveys/iuipc-8/responses"
# A write about a person, and the later one that its repeat must not undo.
WRITES = [
    ("PUT", PREFERENCES, {"limits": []}, {"limits": ["never_sold"]}),
    ("POST", DECISIONS, {"choices": {"ads": "allow"}}, {"choices": {"ads": "deny"}}),
    ("POST", ONBOARDING, {"answers": {"caution": 1}}, {"answers": {"caution": 3}}),
    ("POST", SURVEY, {"answers": {"q1": 1}}, {"answers": {"q1": 7}}),
]


def receipts(api):
    return {"_id": {"$gte": f"{api.tenant}/", "$lt": f"{api.tenant}0"}}


def lose_replies(api):
    """As if the service had died between each write and its receipt."""
    collection("receipts").update_many(receipts(api), {"$set": {"reply": None}})


@pytest.mark.parametrize("answered", [True, False])
@pytest.mark.parametrize(("method", "path", "first", "later"), WRITES)
def test_a_repeat_undoes_no_later_write_or_erasure(shop, method, path, first, later, answered):
    def repeat():
        if not answered:
            lose_replies(shop)
        shop.token("ann").ok(method, path, first, headers=ONCE)

    repeat()
    shop.token("ann").ok(method, path, later)
    before = shop.ok("GET", "/v1/subjects/ann")
    repeat()
    assert shop.ok("GET", "/v1/subjects/ann") == before
    shop.ok("DELETE", "/v1/subjects/ann")
    repeat()
    assert shop.get("/v1/subjects/ann").status_code == 404


@pytest.mark.parametrize("known", [True, False])
def test_a_repeated_erasure_leaves_a_later_refusal(shop, known):
    refusal = {"subject": "ann", "choices": {"ads": "deny"}}
    if known:
        shop.ok("POST", DECISIONS, refusal)
    status = shop.delete("/v1/subjects/ann", headers=ONCE).status_code
    shop.ok("POST", DECISIONS, refusal)
    assert shop.delete("/v1/subjects/ann", headers=ONCE).status_code == status
    assert shop.advice(subject="ann")["ads"]["source"] == "choice"


def test_a_repeated_allow_stays_tied_to_the_policy_of_its_first_time(shop):
    publish(shop, KIND_POLICY)
    allow = {"subject": "ann", "choices": {"statistics": "allow"}}
    shop.ok("POST", DECISIONS, allow, headers=ONCE)
    publish(shop, HARSH_POLICY)
    lose_replies(shop)
    collection("subjects").delete_one({"_id": f"{shop.tenant}/ann"})
    shop.ok("POST", DECISIONS, allow, headers=ONCE)
    assert shop.advice(subject="ann")["statistics"]["review"]


@pytest.mark.parametrize(
    ("kind", "body", "count"), [("keys", {}, 2), ("webhooks", {"url": "http://127.0.0.1:9/"}, 1)]
)
def test_a_secret_is_made_once_and_not_stored_in_the_receipt(api, kind, body, count):
    def create(_):
        return Api(api.url, api.key).ok("POST", f"/v1/{kind}", body, headers=ONCE)

    with ThreadPoolExecutor(3) as threads:
        first, *repeats = threads.map(create, range(3))
    assert repeats == [first, first]
    assert len(api.ok("GET", f"/v1/{kind}")[kind]) == count
    stored = b"".join(collection("receipts").find_raw_batches(receipts(api)))
    assert first["secret"].encode() not in stored


def test_uploads_and_sites_are_not_written_twice(shop):
    shop.ok("PUT", "/v1/sites/shop", SHOP, headers=ONCE)
    shop.ok("PUT", "/v1/sites/shop", SHOP | {"name": "Renamed"})
    shop.ok("PUT", "/v1/sites/shop", dict(reversed(SHOP.items())), headers=ONCE)
    assert shop.ok("GET", "/v1/sites/shop")["name"] == "Renamed"

    log = {"file": ("log.csv", "subject,ads\nann,no" + ("\n" + " " * 50_000) * 100)}
    for key, method, path, sent in (
        ("policy", "PUT", "/v1/sites/shop/policy", {"data": KIND_POLICY}),
        ("log", "POST", f"{DECISIONS}/import", {"files": log}),
    ):
        headers = {"Idempotency-Key": key}
        first, again = (shop.ok(method, path, headers=headers, **sent) for _ in range(2))
        assert first == again


def test_a_key_is_for_one_request_but_a_refused_one_leaves_it_free(shop):
    assert shop.put(PREFERENCES, json={"limits": ["nonsense"]}, headers=ONCE).status_code == 422
    shop.ok("PUT", PREFERENCES, {"caution": 1}, headers=ONCE)
    assert shop.put(PREFERENCES, json={"caution": 0}, headers=ONCE).status_code == 422
    shop.token("bob").ok("PUT", "/v1/subjects/bob/preferences", {"caution": 0}, headers=ONCE)
    too_large = shop.put(PREFERENCES, data=b" " * 5_000_000, headers={"Idempotency-Key": "large"})
    assert (too_large.status_code, "4,194,304 bytes" in too_large.text) == (413, True)

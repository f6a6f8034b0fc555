import csv
from datetime import datetime, timedelta

from consent_service.clock import now
from tests.support.shop import HARSH_POLICY, KIND_POLICY, SHOP, publish

DECISIONS = "/v1/sites/shop/decisions"


def send(api, subject, choices=None, **body):
    times = {name: at.isoformat() for name, at in body.items() if isinstance(at, datetime)}
    return api.ok("POST", DECISIONS, {"subject": subject, "choices": choices} | body | times)


def held(api, subject, site="shop"):
    return api.ok("GET", f"/v1/subjects/{subject}")["choices"][site]


def test_an_allow_is_tied_to_the_revision_seen_and_a_refusal_needs_none(shop):
    publish(shop, KIND_POLICY)
    between = now()
    publish(shop, HARSH_POLICY)
    both = {"picks": "allow", "ads": "deny"}
    send(shop, "stale", both, policy_revision=1)
    send(shop, "open", both, shown_at=between)
    send(shop, "fresh", both, policy_revision=2)
    asked_again = [shop.advice(subject=s)["picks"]["review"] for s in ("stale", "open", "fresh")]
    assert asked_again == [True, True, False]
    assert held(shop, "stale")["picks"]["policy_revision"] == 1

    for unknown in (3, 0, -1, 2**62):
        reply = send(shop, "lost", both, policy_revision=unknown)
        assert reply == {"stored": 1, "left_out": {"picks": "unknown_revision"}}
    assert list(held(shop, "lost")) == ["ads"]
    only_allows = {"subject": "lost", "choices": {"picks": "allow"}, "policy_revision": 3}
    assert "policy_revision" in shop.post(DECISIONS, json=only_allows).json()["detail"]


def test_a_late_refusal_overrides_neither_a_newer_choice_nor_an_erasure(shop):
    offline = now() - timedelta(hours=1)
    send(shop, "ann", {"picks": "allow"})
    reply = send(shop, "ann", method="reject_all", at=offline)
    assert reply == {"stored": 5, "left_out": {"picks": "later_choice"}}
    assert held(shop, "ann")["picks"]["decision"] == "allow"
    assert datetime.fromisoformat(held(shop, "ann")["ads"]["at"]) == offline

    shop.ok("DELETE", "/v1/subjects/ann")
    assert send(shop, "ann", {"ads": "deny"}, at=offline)["left_out"] == {"ads": "erased"}
    assert send(shop, "ann", {"ads": "allow"}, shown_at=offline)["stored"] == 0
    assert shop.get("/v1/subjects/ann").status_code == 404


def test_a_wrong_clock_neither_loses_a_refusal_nor_outranks_later_choices(shop):
    send(shop, "ann", {"ads": "allow"})
    slow = now() - timedelta(days=400)
    send(shop, "ann", {"ads": "deny"}, at=slow, sent_at=slow)
    assert held(shop, "ann")["ads"]["decision"] == "deny"

    send(shop, "ann", {"picks": "allow"}, at=now() + timedelta(days=400))
    send(shop, "ann", {"picks": "deny"})
    assert held(shop, "ann")["picks"]["decision"] == "deny"
    zoneless = {"subject": "ann", "choices": {"ads": "deny"}, "at": "2026-01-01T10:00"}
    assert "zone" in shop.post(DECISIONS, json=zoneless).json()["detail"]


def test_an_open_banner_undoes_no_refusal_and_allows_nothing_wider(shop):
    shown_at = now() - timedelta(seconds=1)
    send(shop, "ann", {"newsletter": "deny"})
    changes = {"ads": {"id": "adverts"}, "picks": {"data_fields": ["health data"]}}
    settings = [one | changes.get(one["id"], {}) for one in SHOP["settings"]]
    shop.ok("PUT", "/v1/sites/shop", SHOP | {"settings": settings})
    choices = {"newsletter": "allow", "picks": "allow", "language": "allow", "ads": "deny"}
    assert send(shop, "ann", choices, shown_at=shown_at) == {
        "stored": 2,
        "left_out": {"newsletter": "later_choice", "picks": "setting_changed"},
    }
    send(shop, "bob", {"ads": "deny"}, at=shown_at)
    for subject in ("ann", "bob"):
        assert shop.advice(subject=subject)["adverts"]["source"] == "choice"


def test_a_surface_survives_an_export_and_is_read_from_other_logs(shop, new_api):
    surfaces = ["banner", "=1+1", "zoneless", " N/A", None]
    for number, surface in enumerate(surfaces):
        send(shop, f"p{number}", {"ads": "deny"}, surface=surface)
    export = shop.get(f"{DECISIONS}/export").text
    assert [row["surface"] for row in csv.DictReader(export.splitlines())][1] == "'=1+1"
    other = new_api()
    other.ok("PUT", "/v1/sites/shop", SHOP)
    other.ok("POST", f"{DECISIONS}/import", data=export.encode())
    assert [held(other, f"p{number}")["ads"]["surface"] for number in range(5)] == surfaces
    assert other.get(f"{DECISIONS}/export").text == export

    other.ok("POST", f"{DECISIONS}/import", data="subject,ads,picks,uiSource\nann,0,1,dialog")
    assert held(other, "ann")["ads"]["surface"] == "dialog"

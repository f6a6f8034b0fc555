import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.service import Api, Service, eventually
from tests.support.shop import KIND_POLICY, SHOP, publish


def choose(api, subject, **choices):
    api.ok("POST", "/v1/sites/shop/decisions", {"subject": subject, "choices": choices})


def choices(api, subject):
    held = api.ok("GET", f"/v1/subjects/{subject}")["choices"]["shop"]
    return {setting: choice["decision"] for setting, choice in held.items()}


def test_restoring_over_a_live_store_revives_no_person_and_no_key(service, shop, tmp_path):
    spare = shop.ok("POST", "/v1/keys", {})
    choose(shop, "erased", ads="allow")
    choose(shop, "kept", ads="allow")
    assert service.cli("backup", tmp_path / "backup").returncode == 0
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o600

    shop.ok("DELETE", "/v1/subjects/erased")
    shop.ok("DELETE", f"/v1/keys/{spare['key']['id']}")
    choose(shop, "kept", ads="deny")
    assert service.cli("restore", tmp_path / "backup").returncode == 0

    assert shop.get("/v1/subjects/erased").status_code == 404
    assert choices(shop, "kept") == {"ads": "deny"}
    assert Api(shop.url, spare["secret"]).get("/v1/sites").status_code == 401


@pytest.mark.parametrize("damage", [lambda data: b"text", lambda data: data[: len(data) // 2]])
def test_a_damaged_backup_changes_nothing(service, shop, tmp_path, damage):
    backup = tmp_path / "backup"
    service.cli("backup", backup)
    backup.write_bytes(damage(backup.read_bytes()))
    result = service.cli("restore", "--replace", backup)
    assert result.returncode == 1
    assert "not a backup, or is damaged" in result.stderr
    assert shop.get("/v1/sites/shop").ok


def test_a_backup_round_trips_through_another_home(service, shop, tmp_path):
    publish(shop, KIND_POLICY)
    choose(shop, "ann", statistics="allow")
    choose(shop, "bob", statistics="allow")
    shop.ok("PUT", "/v1/subjects/ann/preferences", {"limits": ["never_sold"], "train": False})
    paths = ("/v1/subjects/ann", "/v1/sites/shop", "/v1/sites/shop/policy")
    before = [shop.ok("GET", path) for path in paths], shop.advice(subject="ann")
    service.cli("backup", tmp_path / "backup")

    elsewhere = Service(tmp_path / "home")
    assert elsewhere.cli("restore", tmp_path / "backup").returncode == 0
    with elsewhere:
        api = Api(elsewhere.url, shop.key)
        assert ([api.ok("GET", path) for path in paths], api.advice(subject="ann")) == before

        api.ok("PUT", "/v1/sites/later", SHOP)
        api.ok("DELETE", "/v1/subjects/bob")
        choose(api, "ann", ads="allow")
        choose(api, "cyd", statistics="deny")
        with ThreadPoolExecutor() as threads:
            restoring = threads.submit(elsewhere.cli, "restore", "--replace", tmp_path / "backup")
            seen = set()
            while not restoring.done():
                reply = api.post("/v1/sites/shop/recommendations", json={"subject": "cyd"})
                advice = {one["setting"]: one for one in reply.json().get("recommendations", ())}
                seen.add(advice["statistics"]["decision"] if reply.ok else reply.status_code)
                seen.add(f"ready: {api.ready()}")
                time.sleep(0.05)
        assert restoring.result().returncode == 0
        assert seen == {"deny", 503, "ready: True", "ready: False"}
        eventually(lambda: api.get("/v1/sites/later").status_code == 404)
        assert choices(api, "ann") == {"statistics": "allow"}
        assert api.get("/v1/subjects/bob").status_code == 404

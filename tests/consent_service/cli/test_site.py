import json

import pytest
from click.testing import CliRunner

from consent_service.cli import main
from tests.support.guides import EXAMPLES, ROOT, snippets

CONFIG = '{"services": [{"name": "café", "purposes": ["analytics"]}]}'


def consent(*arguments):
    return CliRunner().invoke(main, ["site", *map(str, arguments)])


@pytest.mark.parametrize(
    "content",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.encode("utf-16"),
        "// from klaro.js\r\n{services: [{name: 'café', purposes: ['Analytics'],},],}".encode(),
    ],
    ids=["marked", "utf-16", "javascript"],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "shop.json").write_bytes(content)
    site = json.loads(consent("import", tmp_path / "shop.json", "--from", "klaro", "--json").stdout)
    assert [(s["id"], s["category"]) for s in site["settings"]] == [("café", "analytics")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{\nservices: [{name: 'a',\ncallback: function ( {}}]}", "neither JSON nor JavaScript"),
        (CONFIG.encode("cp1252"), "save it as UTF-8"),
        (b"[" * 100 + b"]" * 100, "nested"),
        (b'{"services": [{"name": "a\\nb"}]}', "settings.0.id"),
        (b'[{"name": "a", "required": true, "purposes": ["marketing"]}]', "cannot be necessary"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, cause):
    (tmp_path / "shop.json").write_bytes(content)
    result = consent("import", tmp_path / "shop.json", "--from", "klaro")
    assert result.exit_code == 1
    assert cause in result.stderr


def test_an_import_keeps_the_name_and_policy_of_the_site_it_replaces(api):
    site = {"name": "Shop", "policy_url": f"{api.url}/policy", "settings": []}
    api.ok("PUT", "/v1/sites/klaro", site)
    result = consent("import", EXAMPLES / "klaro.json", "--from", "klaro", "--tenant", api.tenant)
    assert '"corrections": {"clips"' in result.stdout
    saved = api.ok("GET", "/v1/sites/klaro")
    assert (saved["name"], saved["policy_url"]) == (site["name"], site["policy_url"])
    assert len(saved["settings"]) == 5


def test_the_documented_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    commands = [line.split()[2:] for line in snippets("platforms.md", "sh")]
    preview, proposal, report = (consent(*command).stdout for command in commands)
    assert "functional (guess)" in preview
    assert "We sell your personal information" in proposal
    assert "no setting lets people refuse" in report

    (tmp_path / "proposed.json").write_text(consent(*commands[1], "--json").stdout)
    assert "sale" in consent("import", tmp_path / "proposed.json").stdout

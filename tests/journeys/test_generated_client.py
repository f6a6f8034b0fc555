"""The README's example, through a client that is generated from the OpenAPI document."""

import importlib
import io
import json
import re
import subprocess
import sys

from tests.support.guides import ROOT


def test_a_generated_client_does_the_readmes_example(api, tmp_path, monkeypatch):
    spec = api.ok("GET", "/openapi.json")
    operations = [
        one for item in spec["paths"].values() for verb, one in item.items() if verb != "parameters"
    ]
    names = {operation["operationId"] for operation in operations}
    assert len(names) == len(operations)

    (tmp_path / "spec.json").write_text(json.dumps(spec))
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    generate = "generate --path spec.json --config config.json --meta none --output-path generated"
    subprocess.run(
        [sys.executable, "-m", "openapi_python_client", *generate.split()], cwd=tmp_path, check=True
    )
    modules = {path.stem: path.parent.name for path in tmp_path.glob("generated/api/*/*.py")}
    assert names <= modules.keys()
    monkeypatch.syspath_prepend(tmp_path)
    generated, models = map(importlib.import_module, ("generated", "generated.models"))
    client = generated.AuthenticatedClient(api.url, api.key, httpx_args={"trust_env": False})

    def call(name, body):
        operation = importlib.import_module(f"generated.api.{modules[name]}.{name}")
        return operation.sync("shop", client=client, body=body)

    bodies = re.findall(r"-d '(.*?)'", (ROOT / "README.md").read_text(), re.S)
    site, decisions, visitor = map(json.loads, bodies[:3])
    policy = (ROOT / "consent_service/demo/policies/worse.md").read_bytes()
    assert call("save_site", models.Site.from_dict(site)).name == "Acme shop"
    job = call("upload_policy", generated.types.File(io.BytesIO(policy)))
    assert api.finished(job.to_dict())["status"] == "done"
    assert call("save_decisions", models.Decisions.from_dict(decisions)).stored == 1
    statistics, ads = call("recommend", models.Visitor.from_dict(visitor)).recommendations
    assert (ads.decision, ads.source) == ("deny", "choice")
    assert statistics.evidence[0].text

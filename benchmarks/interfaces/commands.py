"""The commands. A time includes the start of Python."""

import time
from collections.abc import Iterator

from benchmarks.interfaces.inputs import QUERY, Case
from tests.support.service import Api, Service


def measure(service: Service, api: Api, case: Case) -> Iterator[tuple[str, str]]:
    api.ok("PUT", "/v1/sites/shop", {"name": "Shop", "settings": case.settings()})
    for number in range(5 * case.scale if case.is_english else 0):
        other = {"name": "Other", "settings": case.settings(20, vendor=f"Vendor {number}")}
        api.ok("PUT", f"/v1/sites/other-{number}", other)
    for words in _commands(case, api.tenant):
        began = time.perf_counter()
        done = service.cli(*words, cwd=case.folder)
        assert done.returncode == 0, (words, done.stderr)
        name = " ".join(["consent", *filter(str.isalpha, words[:2])])
        yield name, f"{(time.perf_counter() - began) * 1000:,.0f}"


def _commands(case: Case, tenant: str) -> Iterator[list[str]]:
    yield ["policy", "extract", "policy.md"]
    yield ["policy", "analyze", "policy.md"]
    yield ["policy", "ask", "policy.md", case.wording.question]
    if not case.is_english:
        return
    yield ["policy", "classify", "policy.md"]
    yield ["policy", "diff", "policy.md", "edited.md"]
    yield ["policy", "read", "policy.md", "-o", "page.html"]
    yield ["policy", "query", QUERY, "policy.md"]
    yield ["site", "propose", "policy.md"]
    yield ["model", "train", "decisions.csv", "-o", "model"]
    yield ["model", "predict", "model", "decisions.csv", "--history", "decisions.csv"]
    yield ["survey", "import", "iuipc-8", "answers.csv", "--tenant", tenant]
    yield ["survey", "summary", "iuipc-8", "--tenant", tenant]
    yield ["decisions", "import", "log.csv", "--site", "shop", "--tenant", tenant]
    yield ["decisions", "export", "--site", "shop", "--tenant", tenant]
    yield ["site", "list", "--tenant", tenant]
    yield ["keys", "create", "--tenant", tenant]
    yield ["tenants", "list"]
    yield ["backup", "backup.zip"]
    yield ["restore", "backup.zip"]
    yield ["tenants", "delete", tenant, "--yes"]

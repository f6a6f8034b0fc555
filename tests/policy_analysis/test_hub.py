"""Downloads, from a model hub on loopback."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.website import Website

REVISION = "1" * 40
WEIGHTS = b"the pinned weights"
PATH = f"/maker/model/resolve/{REVISION}/onnx/weights"
# The client comes first, as in a notebook that has used it already.
DOWNLOAD = f"""
import huggingface_hub.constants
from policy_analysis.hub import PinnedFiles
files = {{"onnx/weights": "{hashlib.sha256(WEIGHTS).hexdigest()}"}}
print(PinnedFiles("maker/model", "{REVISION}", files).download() / "onnx/weights", end="")
"""


@pytest.fixture
def hub():
    with Website() as website:
        yield website


@pytest.fixture
def download(hub, tmp_path):
    settings = {"PATH": os.environ["PATH"], "HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path)}
    command = [sys.executable, "-c", DOWNLOAD]
    return lambda: subprocess.run(command, env=settings, capture_output=True, text=True)


def test_the_hub_is_asked_for_the_pinned_file_alone_and_only_while_we_lack_it(hub, download):
    hub.serve(PATH, WEIGHTS, x_repo_commit=REVISION)
    copy = download().stdout
    assert {visit.path for visit in hub.visits} == {PATH}
    assert not any(word in str(hub.visits[0].headers) for word in ("torch/", "agent/"))

    hub.visits.clear()
    assert download().stdout == copy
    assert hub.visits == []

    Path(copy).chmod(0o600)
    Path(copy).write_bytes(b"damaged on disk")
    assert Path(download().stdout).read_bytes() == WEIGHTS


def test_other_bytes_than_those_pinned_are_refused(hub, download):
    hub.serve(PATH, b"someone else's weights", x_repo_commit=REVISION)
    assert "does not match its checksum" in download().stderr

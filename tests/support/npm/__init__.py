"""The npm packages that tests need, installed beside package.json on first use."""

import json
import subprocess
from pathlib import Path

from consent_service.demo.banner import npm_install

PROJECT = Path(__file__).parent


def node_modules():
    folder = PROJECT / "node_modules"
    installed = folder / ".package-lock.json"
    changed = (PROJECT / "package.json").stat().st_mtime
    if not installed.exists() or installed.stat().st_mtime < changed:
        npm_install(PROJECT)
        installed.touch()
    return folder


def run_module(name, given):
    """What a module in this folder prints as JSON, for JSON on its standard input."""
    node_modules()
    done = subprocess.run(
        ["node", PROJECT / name], input=json.dumps(given), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)

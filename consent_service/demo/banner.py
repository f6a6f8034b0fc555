"""The demo shop's banner: the real vanilla-cookieconsent, fetched once through npm."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from consent_service.config import config
from consent_service.errors import UnavailableError
from consent_service.runtime.programs import NODE, install

_NAME, _VERSION = "vanilla-cookieconsent", "3.1.0"
_INTEGRITY = "sha512-/McNRtm/3IXzb9dhqMIcbquoU45SzbN2VB+To4jxEPqMmp7uVniP6BhGLjU8MC7ZCDsNQVOp27fhQTM/ruIXAA=="  # noqa: E501
_PATIENCE_SECONDS = 120


def banner_folder() -> Path:
    return _project() / "node_modules" / _NAME / "dist"


def fetch_banner() -> None:
    installed = _project() / "node_modules" / ".package-lock.json"  # npm writes it last
    if not installed.exists():
        npm_install(_project(), f"{_NAME}@{_VERSION}")
    packages = json.loads(installed.read_text())["packages"].values()
    if [package.get("integrity") for package in packages] != [_INTEGRITY]:
        shutil.rmtree(_project())
        raise UnavailableError(f"{_NAME} does not match its checksum")


def npm_install(project: Path, *packages: str) -> None:
    """Runs none of the packages' scripts. A machine without Node gets one from conda-forge."""
    path = os.environ.get("PATH", os.defpath)
    if not (shutil.which("npm") and shutil.which("node")):
        programs = install(NODE, config().home / "node")
        path = f"{programs}{os.pathsep}{path}"
    project.mkdir(parents=True, exist_ok=True)
    quiet = (
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--no-update-notifier",
        "--no-package-lock",
        "--fetch-retries=0",
    )
    try:
        subprocess.run(
            ["npm", "install", "--prefix", project, *quiet, *packages],
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=True,
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.CalledProcessError as error:
        raise UnavailableError(error.stderr.strip().partition("\n")[0] or "npm failed") from error
    except subprocess.TimeoutExpired as error:
        raise UnavailableError("npm did not answer") from error


def _project() -> Path:
    return config().home / "demo" / f"{_NAME}-{_VERSION}"

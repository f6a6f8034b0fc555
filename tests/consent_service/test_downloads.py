"""What the service installs is what was pinned. The channel here is on loopback."""

import hashlib
import io
import json
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import rattler

from consent_service.demo import banner
from consent_service.errors import UnavailableError
from consent_service.runtime import programs
from tests.support.website import Website

PATH = f"{rattler.Subdir.current()}/tool-1.0-0.tar.bz2"


def package(content):
    index = {"name": "tool", "version": "1.0", "build": "0", "build_number": 0}
    files = {"info/index.json": json.dumps(index), "info/files": "bin/tool\n", "bin/tool": content}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:bz2") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def install(folder):
    """In a thread, since a browser test may have left its event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(programs.install, "a tool", folder / "prefix").result()


def test_a_program_is_installed_only_as_pinned(tmp_path, monkeypatch):
    pinned, pins = package("the pinned build"), tmp_path / "pins.json"
    files = {PATH: hashlib.sha256(pinned).hexdigest()}
    pins.write_text(json.dumps({str(rattler.Subdir.current()): {"a tool": files}}))
    monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(programs, "_PINS", pins)
    with Website() as channel:
        monkeypatch.setattr(programs, "_CHANNEL", f"{channel.url}/channel")
        channel.serve(f"/channel/{PATH}", package("another build"))
        with pytest.raises(UnavailableError, match="could not download"):
            install(tmp_path)

        channel.serve(f"/channel/{PATH}", pinned)
        folder = install(tmp_path)
    assert (folder / "tool").read_text() == "the pinned build"
    assert {visit.path for visit in channel.visits} == {f"/channel/{PATH}"}


def test_a_banner_with_another_checksum_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(banner, "_project", lambda: tmp_path / "demo")
    banner.banner_folder().mkdir(parents=True)
    installed = {"packages": {"node_modules/vanilla-cookieconsent": {"integrity": "sha512-other"}}}
    (tmp_path / "demo/node_modules/.package-lock.json").write_text(json.dumps(installed))
    with pytest.raises(UnavailableError, match="checksum"):
        banner.fetch_banner()
    assert not banner.banner_folder().exists()

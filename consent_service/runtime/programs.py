"""Programs that are installed once from conda-forge, under the service's home.

`python -m consent_service.runtime.programs` pins their newest builds for this kind of machine.
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from consent_service.config import config
from consent_service.errors import UnavailableError

if TYPE_CHECKING:
    from rattler import RepoDataRecord

STORES, NODE = "MongoDB and Redis", "Node.js"
_PACKAGES = {
    # MongoDB's data files belong to a release series: changing it needs an upgrade step.
    STORES: ("mongodb 8.0.*", "redis-server >=7,<9"),
    NODE: ("nodejs >=20",),
}
_CHANNEL = "conda-forge"
# By platform and program, the SHA-256 of each file.
_PINS = Path(__file__).with_name("programs.lock.json")


def store_programs() -> Path:
    """The folder that holds `mongod` and `redis-server`."""
    return install(STORES, config().home / "programs")


def install(title: str, prefix: Path) -> Path:
    """The `bin` folder of `prefix`, with the program installed there."""
    marker = prefix / "installed"
    if not marker.exists():
        print(f"Installing {title} (only this once)...", file=sys.stderr)
        try:
            asyncio.run(_install(title, prefix))
        except Exception as error:  # rattler's errors share no narrower base
            cause = " ".join(str(error).split())[:300]
            raise UnavailableError(f"could not download {title}: {cause}") from error
        marker.touch()
    return prefix / "bin"


async def _install(title: str, prefix: Path) -> None:
    import rattler

    pins = json.loads(_PINS.read_text()).get(str(rattler.Subdir.current()), {}).get(title)
    # With no pins for this platform, the checksums are those of the channel's index.
    records = [_record(*pin) for pin in pins.items()] if pins else await _newest(title)
    await rattler.install(records, prefix, show_progress=True)


def _record(path: str, sha256: str) -> "RepoDataRecord":
    import rattler

    subdir, file = path.split("/")
    name, version, build = file.removesuffix(".conda").removesuffix(".tar.bz2").rsplit("-", 2)
    package = rattler.PackageRecord(
        name, version, rattler.BuildString(build), 0, subdir, sha256=bytes.fromhex(sha256)
    )
    channel = rattler.Channel(_CHANNEL).base_url
    return rattler.RepoDataRecord(package, file, channel + path, channel)


async def _newest(title: str) -> list["RepoDataRecord"]:
    import rattler

    machine = rattler.VirtualPackage.detect()
    return await rattler.solve([_CHANNEL], _PACKAGES[title], virtual_packages=machine)


def _pin() -> None:
    import rattler

    pins = json.loads(_PINS.read_text())
    pins[str(rattler.Subdir.current())] = {
        title: {
            f"{record.subdir}/{record.file_name}": (record.sha256 or b"").hex()
            for record in asyncio.run(_newest(title))
        }
        for title in _PACKAGES
    }
    _PINS.write_text(json.dumps(pins, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    _pin()

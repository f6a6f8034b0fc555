"""python -m benchmarks.serving --data DIR. Needs `wrk`, and the extras [tffm] and [benchmarks]."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from benchmarks.serving.load import Load, drive
from benchmarks.serving.population import SETTINGS, SITE, TENANT, store_people
from consent_service.api.gateway import THREADS
from tests.support.service import CONSENT, Api, Service, eventually, free_port

# Few enough that the cache of advice holds them all, and too many for it to hold any.
RETURNING, EVERYONE = 500, 20_000


@contextmanager
def peer(factory: str, processes: int) -> Iterator[str]:
    """The plain assembly runs on gunicorn, the others on our own server."""
    port, target = free_port(), f"benchmarks.serving.peers:{factory}"
    if factory == "plain_assembly":
        command = ["gunicorn", f"--bind=127.0.0.1:{port}", f"{target}()"]
    else:
        command = ["granian", f"--port={port}", f"--blocking-threads={THREADS}", target]
        command += ["--interface=wsgi", "--factory"]
    server = subprocess.Popen(
        [sys.executable, "-m", *command, f"--workers={processes}"],
        env=os.environ | {"BENCHMARK_PEOPLE": str(EVERYONE)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        client = Api(f"http://127.0.0.1:{port}")
        eventually(lambda: client.ready() is not None)
        yield f"{client.url}/"
    finally:
        server.terminate()
        server.wait()


def measure(url: str, key: str, people: int, seconds: int) -> Load:
    drive(url, key, people, 2)
    return drive(url, key, people, seconds)


def seconds_taken(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def web_megabytes(service: Service) -> float:
    web = json.loads((service.home / "processes.json").read_text())["web"]["pid"]
    return max(process.memory_info().rss for process in psutil.Process(web).children()) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=8)
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--people", type=int, default=1_000_000)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home:
        os.environ["CONSENT_HOME"] = home
        service = Service(Path(home), "--processes", str(options.processes))
        api = Api(service.url, service.cli("keys", "create", "--tenant", TENANT).stdout.strip())
        began = time.perf_counter()
        with service:
            print(f"A warm `consent up` is ready in {time.perf_counter() - began:.1f} s")
            api.ok("PUT", f"/v1/sites/{SITE}", {"name": "Shop", "settings": SETTINGS})
            policy = (options.data / "pages/policies/raw/github.html").read_bytes()
            api.finished(api.ok("PUT", f"/v1/sites/{SITE}/policy", data=policy))
            store_people(range(EVERYONE))

            loads = {}
            for factory in ("empty", "one_read", "plain_assembly"):
                with peer(factory, options.processes) as url:
                    loads[factory] = measure(url, "", EVERYONE, options.seconds)
            url = f"{service.url}/v1/sites/{SITE}/recommendations"
            for stored in (EVERYONE, options.people):
                store_people(range(EVERYONE, stored))
                for name, people in (("returning", RETURNING), ("not cached", stored)):
                    loads[f"{name}, of {stored:,}"] = measure(url, api.key, people, options.seconds)
            api.ok("POST", f"/v1/sites/{SITE}/policy/ask", {"question": "Do you sell my data?"})
            print(f"The largest web process holds {web_megabytes(service):.0f} MB")

    help_seconds = median(seconds_taken([*CONSENT, "--help"]) for _ in range(9))
    print(f"`consent --help` takes {help_seconds:.2f} s\n")
    print("| | Requests/s | p99, ms | Of empty | Times plain |\n|---|---|---|---|---|")
    empty, plain = loads["empty"].per_second, loads["plain_assembly"].per_second
    for name, load in loads.items():
        ratios = f"{load.per_second / empty:.2f} | {load.per_second / plain:.1f}"
        print(f"| {name} | {load.per_second:,.0f} | {load.p99_ms:.0f} | {ratios} |")


if __name__ == "__main__":
    main()

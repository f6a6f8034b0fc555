"""python -m benchmarks.interfaces --data DIR

The usual size is 20 settings, one policy of 20,000 characters, and 1,000 people; for the
commands, also five more sites.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.interfaces import commands, in_python, over_http
from benchmarks.interfaces.inputs import Case
from tests.support.service import Service

CASES = {"Usual": ("en", 1), "Tenfold": ("en", 10), "German": ("de", 10), "French": ("fr", 10)}
INTERFACES = ("http", "commands", "python")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for interface in options.interfaces:
        for name, title, taken in _measured(interface, options.data, options.cases):
            rows[name][title] = taken
    print(f"| Milliseconds | {' | '.join(options.cases)} |\n|---|{'---|' * len(options.cases)}")
    for name, row in rows.items():
        print(f"| `{name}` | {' | '.join(row.get(title, '') for title in options.cases)} |")


def _measured(interface: str, data: Path, titles: list[str]) -> Iterator[tuple[str, str, str]]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        service = None if interface == "python" else stack.enter_context(Service(home))
        os.environ["CONSENT_HOME"] = str(home)
        for title in titles:
            case = Case(data, home, *CASES[title])
            case.write_files()
            if service is None:
                times = in_python.measure(case)
            else:
                measure = over_http.measure if interface == "http" else commands.measure
                times = measure(service, service.new_tenant(), case)
            yield from ((name, title, taken) for name, taken in times)


if __name__ == "__main__":
    main()

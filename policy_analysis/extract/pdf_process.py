"""Read a PDF in a process of its own.

A small file can unpack to gigabytes, or draw one page without end, inside a single call of the
library. Only a process can be stopped there.
"""

import json
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil

from policy_analysis.extract.lines import Line, UnreadableError

MAX_MEGABYTES = 300
MAX_CPU_SECONDS = 15


def read_pdf_within_limits(content: bytes) -> list[Line]:
    with TemporaryFile() as given, TemporaryFile() as result:
        given.write(content)
        given.seek(0)
        command = [sys.executable, "-P", "-m", __name__]
        with psutil.Popen(command, stdin=given, stdout=result, stderr=subprocess.DEVNULL) as reader:
            try:
                _wait(reader)
            finally:
                with suppress(psutil.NoSuchProcess):
                    reader.kill()
        result.seek(0)
        answer = json.load(result)
    if isinstance(answer, str):
        raise UnreadableError(answer)
    return [Line(*line) for line in answer]


def _wait(reader: psutil.Popen) -> None:
    """Watched from here, since macOS enforces no limit on a process's memory."""
    while reader.poll() is None:
        with suppress(psutil.NoSuchProcess):
            if reader.memory_info().rss > MAX_MEGABYTES * 2**20:
                raise UnreadableError(f"the PDF takes more than {MAX_MEGABYTES} MB to read")
        time.sleep(0.01)
    if reader.poll() == -signal.SIGXCPU:
        raise UnreadableError(f"the PDF takes more than {MAX_CPU_SECONDS} seconds to read")
    if reader.poll():
        raise UnreadableError("the PDF is damaged")


def _answer() -> None:
    from policy_analysis.extract.pdf import read_pdf

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS + 1))
    try:
        lines = read_pdf(sys.stdin.buffer.read())
    except UnreadableError as error:
        json.dump(str(error), sys.stdout)
    else:
        json.dump([(line.text, line.kind, line.level) for line in lines], sys.stdout)


if __name__ == "__main__":
    _answer()

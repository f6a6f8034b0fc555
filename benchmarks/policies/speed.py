"""Analysis with the question index, in CPU time on one thread, beside another checkout's."""

import argparse
import os
import resource
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

from policy_analysis.analyzer import Analyzer
from policy_analysis.load import load
from policy_analysis.questions import Answerer

POLICIES = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--beside", type=Path, help="a checkout, such as that of a release")
    options = parser.parse_args()
    pages = sorted((options.data / "pages/policies/raw").glob("*.html"), reverse=True)
    english = (one for one in map(load, pages) if (one.status, one.language) == ("ok", "en"))
    analyzer, answerer, warm_up = Analyzer(), Answerer(), next(english)
    answerer.index(analyzer.analyze(warm_up))
    words, seconds = 0, 0.0
    for document in islice(english, POLICIES):
        start = time.process_time()
        analyzer.analyze(document)
        answerer.index(document)
        seconds += time.process_time() - start
        words += len(document.text.split())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{words:,} words: {words / seconds:,.0f} a second, at most {peak:.0f} MB", flush=True)
    if options.beside:
        print(f"{options.beside}: ", end="", flush=True)
        command = [sys.executable, "-P", __file__, "--data", str(options.data)]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": str(options.beside)}, check=True)


if __name__ == "__main__":
    main()

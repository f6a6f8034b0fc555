"""The command line that these benchmarks share."""

import argparse
from pathlib import Path

from policy_analysis.classifier import RESEARCH_WEIGHTS

from policy_analysis.analyzer import Analyzer


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--weights", type=Path, default=RESEARCH_WEIGHTS)
    return parser.parse_args()


def both_modes(weights: Path) -> dict[str, Analyzer]:
    return {"with weights": Analyzer(weights), "without": Analyzer(None)}

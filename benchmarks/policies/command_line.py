"""The command line that these benchmarks share."""

import argparse
from pathlib import Path

from policy_analysis.analyzer import Analyzer
from policy_analysis.polisis.classifier import RESEARCH_WEIGHTS


def parse_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--weights", type=Path, default=RESEARCH_WEIGHTS)
    parser.add_argument("--design", action="store_true", help="score the training part instead")
    return parser.parse_args()


def both_modes(weights: Path) -> dict[str, Analyzer]:
    return {"default": Analyzer(), "with OPP-115": Analyzer(weights)}

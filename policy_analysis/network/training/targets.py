"""What the network should give for a label."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from policy_analysis.labels import parse_label
from policy_analysis.network.outputs import DETAILS, SLOTS, TAGS, UNIT_TAGS


class Target(NamedTuple):
    """1 or 0 for each output, and NaN where the label says nothing."""

    slots: NDArray[np.float16]
    details: dict[int, NDArray[np.float16]]  # by slot
    tags: NDArray[np.float16]


def label_tags(label: str) -> set[str]:
    return {word.removeprefix("no-").lstrip("?") for word in label.replace(";", " ").split()}


def unit_target(label: str) -> Target:
    statements = parse_label(label)
    details = {
        SLOTS.index(slot): _marks(DETAILS, words)
        for slot, words in statements.items()
        if slot.stance != "mentions"
    }
    tags = _marks(TAGS, label_tags(label))
    tags[len(UNIT_TAGS) :] = np.nan
    return Target(_marks(SLOTS, statements), details, tags)


def text_target(tags: Collection[str]) -> Target:
    return Target(np.full(len(SLOTS), np.nan, np.float16), {}, _marks(TAGS, tags))


def _marks(names: Collection[object], chosen: Collection[object]) -> NDArray[np.float16]:
    return np.array([name in chosen for name in names], np.float16)

"""What the network should give for a label."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from policy_analysis.network.outputs import DETAILS, SLOTS, TAGS, UNIT_TAGS, Slot
from policy_analysis.taxonomy import Act, Stance

_STANCES: dict[str, Stance] = {"no-": "does_not", "?": "mentions", "": "does"}


class Target(NamedTuple):
    """1 or 0 for each output, and NaN where the label says nothing."""

    slots: NDArray[np.float16]
    details: dict[int, NDArray[np.float16]]  # by slot
    tags: NDArray[np.float16]


def parse_label(label: str) -> dict[Slot, set[str]]:
    """The details of each statement, in the notation of `labels/guide.md`."""
    statements: dict[Slot, set[str]] = {}
    for part in label.split(";"):
        words = [word for word in part.split() if word[0] not in "@#-"]
        for slot in _slots(*words) if words else ():
            statements.setdefault(slot, set()).update(words[1:])
    return statements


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


def _slots(head: str, *details: str) -> Iterator[Slot]:
    prefix = next(filter(head.startswith, _STANCES))
    plain = Slot(cast(Act, head.removeprefix(prefix)), _STANCES[prefix])
    variants = [slot for word in details if (slot := plain._replace(variant=word)) in SLOTS]
    yield from variants or [plain]


def _marks(names: Collection[object], chosen: Collection[object]) -> NDArray[np.float16]:
    return np.array([name in chosen for name in names], np.float16)

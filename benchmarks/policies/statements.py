"""Statements against our labels of policies that no weight has seen (model-labelled)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path

from benchmarks.policies.command_line import parse_options
from policy_analysis.analysis import Statement
from policy_analysis.labels import (
    corpus_document,
    digest,
    parse_label,
    read_policies,
    rows_by_policy,
)
from policy_analysis.languages import SUPPORTED
from policy_analysis.network.outputs import Slot
from policy_analysis.network.runtime import shared_network
from policy_analysis.statements import read_units

Made = Mapping[Slot, set[str]]
_KINDS: dict[str, Callable[[Slot], bool]] = {
    "acts": lambda slot: True,
    "sales": lambda slot: slot.act == "sell",
    "denials": lambda slot: slot.stance == "does_not",
    "keeping": lambda slot: slot.act == "keep",
}


def claims(made: Made) -> Iterator[tuple[str, Hashable]]:
    for slot, details in made.items():
        if slot.stance != "mentions":
            yield from ((kind, slot[:2]) for kind, fits in _KINDS.items() if fits(slot))
            yield from (("details", (*slot[:2], detail)) for detail in details)
            if slot.variant == "others":
                yield "sharing with others", slot


def as_slots(statements: tuple[Statement, ...]) -> Made:
    made = {}
    for one in statements:
        period = one.period if one.does else None
        variant = period or (one.recipients[0] if one.does and one.act == "share" else None)
        details = {*one.purposes, *one.data, *one.recipients, *one.qualifiers}
        made[Slot(one.act, one.stance, variant)] = details | {period} if period else details
    return made


def second_labels(data: Path) -> dict[tuple[str, str], str]:
    """By the policy's text and the unit's digest."""
    labels = {}
    for language in SUPPORTED:
        file = Path(f"labels/second-labelling/units-{language}.tsv")
        for line, rows in rows_by_policy(file).items():
            text = corpus_document(data, language, line).text
            labels |= {(text, row["digest"]): row["label"] for row in rows}
    return labels


def main() -> None:
    data = parse_options(__doc__).data
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    again = second_labels(data)
    for policy in read_policies(Path("labels/development"), data):
        units = read_units(policy.document, shared_network())
        for number, label in policy.labels.items():
            true = set(claims(parse_label(label)))
            answers = {
                str(policy.document.language): as_slots(units[number].statements),
                "all": as_slots(units[number].statements),
                "always collect": {Slot("collect", "does"): {"service"}},
            }
            if second := again.get((policy.document.text, digest(units[number].unit.text))):
                answers["labelled again"] = parse_label(second)
                answers["ours on those"] = answers["all"]
            for name, made in answers.items():
                found = set(claims(made))
                for side, some in (("both", true & found), ("either", [*true, *found])):
                    for kind, _ in some:
                        counts[name, kind][side] += 1
    for (name, kind), count in sorted(counts.items()):
        print(f"{name:15} {kind:20} F1 {2 * count['both'] / count['either']:.3f}")


if __name__ == "__main__":
    main()

"""Statements for an analysis that was stored without any, from the findings that it does hold.

Advice follows these until the site's next check reads its revisions anew.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from policy_analysis.analysis import Analysis, Evidence, Practice, Statement
from policy_analysis.taxonomy import OPP_DATA_TYPE, OPP_PURPOSE, Act, Stance

_RECIPIENTS = {
    "service_provider": "processor",
    "affiliate": "group",
    "authority": "authority",
    "acquirer": "buyer",
    "user_directed": "directed",
    "public": "public",
    "described_elsewhere": "processor",
}
_ACTS: dict[str, Act] = {
    "data_deletion": "delete",
    "policy_change": "notify",
    "ai_training": "train",
}


def with_statements(analysis: Analysis) -> Analysis:
    return replace(analysis, statements=tuple(_statements(analysis)))


def _statements(analysis: Analysis) -> Iterator[Statement]:
    yield from map(_of_practice, analysis.practices)
    for kept in analysis.retention:
        data = _named(OPP_DATA_TYPE, kept.data_type)
        stored = kept.period != "not_stored"
        yield _statement("keep", stored, kept.evidence, data, period=kept.period, days=kept.days)
    for name, act in _ACTS.items():
        parameter = analysis.parameters.get(name)
        # Training made no allow lapse then, and must not do so now for a text that is unchanged.
        if parameter and parameter.evidence and (act, parameter.value) != ("train", True):
            yield _statement(act, bool(parameter.value), parameter.evidence[:1], {})


def _of_practice(practice: Practice) -> Statement:
    shared = practice.party == "third" and practice.action != "sell"
    recipients = [_RECIPIENTS.get(name, "others") for name in practice.recipients]
    statement = _statement(
        "share" if shared else practice.action,
        practice.performed,
        practice.evidence,
        _named(OPP_DATA_TYPE, practice.data_type),
        recipients=tuple(dict.fromkeys(recipients or ["unnamed"])) if shared else (),
        qualifiers=("anonymous",) * practice.aggregated,
    )
    return replace(statement, purposes=_named(OPP_PURPOSE, *practice.purposes))


def _named(names: dict[str, str], *theirs: str) -> dict[str, float]:
    return {ours: 1.0 for ours, name in names.items() if name in theirs}


def _statement(
    act: Act, does: bool, evidence: tuple[Evidence, ...], data: dict[str, float], **more: Any
) -> Statement:
    stance: Stance = "does" if does else "does_not"
    return Statement(act, stance, 1.0, evidence, evidence[0].start, {}, data, **more)

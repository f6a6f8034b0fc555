"""The built-in parameters: questions that are asked of every policy's statements."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from policy_analysis.analysis import Parameter, Statement

SILENT = Parameter(None, 0.0, ())
MOST_QUOTES = 3
# One doubtful sentence among hundreds should not brand a site as selling or training.
SURE_ENOUGH_TO_ACCUSE = 0.7
COLLECTED_AS = {
    "personal": "name email phone address contact account demographic government_id",
    "media": "photos",
    "preferences": "interests activity",
    "sound": "audio",
    "finances": "financial",
    "geographic": "precise_location location",
    "infrastructure": "identifiers device cookies",
    "sensitive": "sensitive health biometric",
}
_HOLDING = ("collect", "use", "keep", "share", "sell", "train")
_PERIODS = ("indefinite", "limited", "stated", "not_stored")  # the most open-ended first
# With more statements than this, one "we do not store your data" is about a part of the service.
_FEW_STATEMENTS = 10

Statements = Sequence[Statement]


def built_in_parameters(statements: Statements) -> dict[str, Parameter]:
    relevant = sorted((one for one in statements if one.concerns_visitors), key=plainest_first)
    return {name: derive(relevant) for name, derive in sorted(BUILT_IN.items())}


def plainest_first(statement: Statement) -> float:
    """A sure, general and whole sentence makes the best quote."""
    words = len(statement.evidence[0].text.split())
    flaws = (
        len(statement.evidence) > 1,
        not statement.is_unlimited,
        2 * (1 - statement.generality),
        statement.audience != "everyone",
        not 5 <= words <= 45,
        2 * statement.evidence[0].text.endswith(":"),  # it only leads on to a list
    )
    return 0.05 * sum(flaws) - statement.probability


def verdict(asserting: Statements, denying: Statements) -> Parameter:
    """One assertion outweighs denials: a policy that shares in one case only still shares."""
    side = asserting or denying
    return _parameter(bool(asserting), side) if side else SILENT


def any_of(verdicts: Mapping[str, Parameter]) -> Parameter:
    """The values that hold. With none, a denial makes the answer "none" and not silence."""
    held = {value: one for value, one in verdicts.items() if one.value}
    stated = list(held.values()) or [one for one in verdicts.values() if one.value is not None]
    if not stated:
        return SILENT
    quotes = tuple(dict.fromkeys(one.evidence[0] for one in stated))
    return Parameter(tuple(held), min(one.probability for one in stated), quotes)


def is_sweeping(denial: Statement) -> bool:
    """Denying one kind of data, one purpose or one kind of recipient leaves the rest unsaid."""
    return denial.is_unlimited and {"others", "unnamed"}.issuperset(denial.recipients)


def _parameter(value: bool | str, statements: Statements) -> Parameter:
    quotes = dict.fromkeys([*statements[0].evidence, *(one.evidence[0] for one in statements)])
    return Parameter(value, statements[0].probability, tuple(quotes)[:MOST_QUOTES])


def _sides(statements: Iterable[Statement], *acts: str) -> tuple[Statements, Statements]:
    about = [one for one in statements if one.act in acts]
    return [one for one in about if one.does], [one for one in about if not one.does]


def _accusation(statements: Statements, act: str) -> Parameter:
    done, denied = _sides(statements, act)
    return verdict([one for one in done if one.probability >= SURE_ENOUGH_TO_ACCUSE], denied)


def _first_party_use(statements: Statements) -> Parameter:
    done, denied = _sides(statements, "collect", "use", "keep", "train")
    denied = list(filter(is_sweeping, denied))
    # Data that is used but never stored is not kept for later.
    unstored = [one for one in denied if one.act == "keep"]
    if unstored and len(done) <= _FEW_STATEMENTS and all(one.act != "keep" for one in done):
        return verdict([], unstored)
    return verdict(done, [one for one in denied if one.act in ("collect", "keep")])


def _third_party_use(statements: Statements) -> Parameter:
    done, denied = _sides(statements, "share", "sell")
    order = ("others", "unnamed", "processor", "group")
    done = sorted(done, key=lambda one: [name not in one.recipients for name in order])
    return verdict(done, [one for one in denied if one.act == "share" and is_sweeping(one)])


def _data_collection(statements: Statements) -> Parameter:
    done, _ = _sides(statements, *_HOLDING)
    done = sorted(done, key=lambda one: one.act != "collect")
    denied = [one for one in _sides(statements, "collect")[1] if is_sweeping(one)]
    general = [one for one in done if one.act == "collect" and not one.data]
    verdicts = {
        value: verdict([one for one in done if one.data.keys() & set(kinds.split())], denied)
        for value, kinds in COLLECTED_AS.items()
    }
    if not verdicts["personal"].value:
        verdicts["personal"] = verdict(general, denied)
    return any_of(verdicts)


def _policy_change(statements: Statements) -> Parameter:
    told, untold = _sides(statements, "notify")
    in_person = [one for one in told if "personal" in one.qualifiers]
    return verdict(in_person or ([] if untold else told), untold)


def _data_security(statements: Statements) -> Parameter:
    done, denied = _sides(statements, "protect")

    def named(qualifier: str) -> Parameter:
        return verdict(*([s for s in side if qualifier in s.qualifiers] for side in (done, denied)))

    general = verdict([one for one in done if not one.qualifiers], denied)
    return any_of(
        {
            "two_factor": named("two_factor"),
            "general": general,
            "other_protocols": named("encryption"),
            "pci_dss": named("pci_dss"),
        }
    )


def _retention_period(statements: Statements) -> Parameter:
    for period in _PERIODS:
        if kept := [one for one in statements if one.period == period]:
            return _parameter(period, sorted(kept, key=lambda one: -(one.days or 0)))
    return SILENT


BUILT_IN: dict[str, Callable[[Statements], Parameter]] = {
    "first_party_use": _first_party_use,
    "data_collection": _data_collection,
    "third_party_use": _third_party_use,
    "policy_change": _policy_change,
    "data_security": _data_security,
    "user_control": lambda statements: verdict(*_sides(statements, "edit", "delete")),
    "data_deletion": lambda statements: verdict(*_sides(statements, "delete")),
    "data_sale": lambda statements: _accusation(statements, "sell"),
    "ai_training": lambda statements: _accusation(statements, "train"),
    "retention_period": _retention_period,
}
YES_OR_NO = tuple(
    sorted(BUILT_IN.keys() - {"data_collection", "data_security", "retention_period"})
)

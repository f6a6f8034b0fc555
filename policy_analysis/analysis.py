"""What an analysis says of a policy. Plain data: importing this loads no model."""

from dataclasses import dataclass
from typing import Any, Literal

import orjson

from policy_analysis.document import Block
from policy_analysis.taxonomy import Act, Stance

Party = Literal["first", "third"]
Action = Literal["collect", "use", "share", "sell"]
Period = Literal["not_stored", "stated", "limited", "indefinite"]
Audience = Literal["everyone", "region", "children", "some"]

# Disclosures that nearly every service makes, and that give nobody the data for their own ends.
ROUTINE_RECIPIENTS = frozenset({"service_provider", "authority", "acquirer", "user_directed"})


@dataclass(frozen=True)
class Evidence:
    """A verbatim quote: `text` is the policy's text from `start` to `end`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    """One thing that a sentence, list item or table row asserts. All else is derived from these."""

    act: Act
    stance: Stance
    probability: float
    evidence: tuple[Evidence, ...]  # the unit, then its introduction if it has one
    focus: int  # the offset of the words that tell most
    purposes: dict[str, float]  # with probabilities; empty if it is tied to none
    data: dict[str, float]  # likewise; empty for personal data in general
    generality: float = 1.0  # the probability that no other purpose or data limits it
    recipients: tuple[str, ...] = ()
    qualifiers: tuple[str, ...] = ()
    period: Period | None = None
    days: int | None = None  # the length of a stated period
    vendors: tuple[str, ...] = ()
    audience: Audience = "everyone"

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Statement":
        return _restore(cls, data)

    @property
    def does(self) -> bool:
        return self.stance == "does"

    @property
    def concerns_visitors(self) -> bool:
        """Not only children, applicants or sellers, and not only anonymous data."""
        return self.audience in ("everyone", "region") and "anonymous" not in self.qualifiers

    @property
    def is_unlimited(self) -> bool:
        """Tied to no purpose, kind of data or vendor."""
        return not (self.purposes or self.data or self.vendors)


@dataclass(frozen=True)
class Segment:
    text: str
    start: int
    end: int
    heading: str | None
    categories: dict[str, float]  # only those that apply
    attributes: dict[str, dict[str, float]]  # attribute -> value -> probability


@dataclass(frozen=True)
class Practice:
    """One thing that a statement says is, or is not, done with one type of data."""

    party: Party
    data_type: str
    purposes: tuple[str, ...]
    performed: bool
    evidence: tuple[Evidence, ...]
    # "We do not sell" denies a sale and says nothing of other sharing.
    action: Action
    probability: float
    # A routine one, or advertiser, affiliate, public, other; empty if not stated.
    recipients: tuple[str, ...] = ()
    aggregated: bool = False  # the data is said to be aggregated or anonymous

    @property
    def routine(self) -> bool:
        """Whether data goes only to processors, under law, in a merger or at the user's wish."""
        return bool(self.recipients) and ROUTINE_RECIPIENTS.issuperset(self.recipients)


@dataclass(frozen=True)
class Retention:
    """How long a statement says one type of data is kept."""

    data_type: str
    period: Period
    evidence: tuple[Evidence, ...]
    days: int | None = None  # the length of a stated period


@dataclass(frozen=True)
class Parameter:
    value: bool | str | tuple[str, ...] | None  # None where the policy is silent
    probability: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Icon:
    color: Literal["red", "yellow", "green"]
    summary: str
    evidence: tuple[Evidence, ...]

    @property
    def found_nothing(self) -> bool:
        """Green only because the policy is silent, which protects nobody."""
        return self.color == "green" and not self.evidence


@dataclass(frozen=True)
class Analysis:
    status: Literal["ok", "not_a_policy", "error", "unsupported_language"]
    language: str | None
    text: str
    title: str | None
    reason: str | None
    blocks: tuple[Block, ...]
    segments: tuple[Segment, ...]
    practices: tuple[Practice, ...]
    retention: tuple[Retention, ...]
    parameters: dict[str, Parameter]
    icons: dict[str, Icon]
    statements: tuple[Statement, ...] = ()

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data."""
        return orjson.loads(orjson.dumps(self))

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Analysis":
        """The inverse of `to_data`. Keys that are not fields are ignored."""
        return cls(
            **{name: data[name] for name in ("status", "language", "text", "title", "reason")},
            blocks=tuple(_restore(Block, block) for block in data["blocks"]),
            segments=tuple(_restore(Segment, segment) for segment in data["segments"]),
            practices=tuple(_restore(Practice, practice) for practice in data["practices"]),
            retention=tuple(_restore(Retention, period) for period in data["retention"]),
            parameters={name: _restore(Parameter, one) for name, one in data["parameters"].items()},
            icons={name: _restore(Icon, icon) for name, icon in data["icons"].items()},
            statements=tuple(map(Statement.from_data, data.get("statements", ()))),
        )


def _restore(kind: type, data: dict[str, Any]) -> Any:
    fields = {name: tuple(one) if isinstance(one, list) else one for name, one in data.items()}
    if "evidence" in fields:
        fields["evidence"] = tuple(Evidence(**quote) for quote in fields["evidence"])
    return kind(**fields)

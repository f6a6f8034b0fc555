"""The five privacy icons of Polisis (Harkous et al. 2018)."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from policy_analysis.analysis import Analysis, Evidence, Icon, Statement
from policy_analysis.findings.parameters import MOST_QUOTES, plainest_first
from policy_analysis.findings.segments import Passage
from policy_analysis.statements import LIKELY
from translations import Message, _, period

_CHOICES = frozenset({"opt_in", "opt_out", "settings", "consent"})
_SURE = 0.65  # one wrong statement would colour the whole policy


class _Summaries(NamedTuple):
    forced: str
    chosen: str
    denied: str
    silent: str


_ADVERTISING = _Summaries(
    _("The site's own use for advertising, not always with a choice"),
    _("The site's own use for advertising, with an opt-in or opt-out"),
    _("The site's own use for advertising: denied"),
    _("The site's own use for advertising: none found"),
)
_TRACKING = _Summaries(
    _("Other companies tracking on the site, not always with a choice"),
    _("Other companies tracking on the site, with an opt-in or opt-out"),
    _("Other companies tracking on the site: denied"),
    _("Other companies tracking on the site: none found"),
)
_LOCATION = _Summaries(
    _("Use of location, not always with a choice"),
    _("Use of location, with an opt-in or opt-out"),
    _("Use of location: denied"),
    _("Use of location: none found"),
)
_LONGEST_PERIOD = _("The longest stated period for keeping data is {period}")


def assign_icons(passages: Sequence[Passage]) -> dict[str, Icon]:
    segments = [
        [s for read in passage for s in read.statements if s.concerns_visitors]
        for passage in passages
    ]
    return {
        "expected_use": _by_choice(_ADVERTISING, segments, _advertises),
        "expected_collection": _by_choice(_TRACKING, segments, _tracks),
        "precise_location": _by_choice(_LOCATION, segments, _locates),
        "data_retention": _retention([one for segment in segments for one in segment]),
        "children": _children(passages),
    }


def icon_summary(icon: Icon, analysis: Analysis) -> Message:
    """A stored analysis has its summaries as plain English, from which this finds the message."""
    periods = (period(days) for days in {one.days for one in analysis.statements} if days)
    with_period = (_LONGEST_PERIOD.format(period=one) for one in periods)
    return next((one for one in with_period if one == icon.summary), _(icon.summary))


def _advertises(statement: Statement) -> bool:
    return statement.act in ("collect", "use") and "advertising" in statement.purposes


def _tracks(statement: Statement) -> bool:
    watching = statement.purposes.keys() & {"advertising", "statistics"}
    return statement.act == "share" and "on_site" in statement.qualifiers and bool(watching)


def _locates(statement: Statement) -> bool:
    handled = statement.act == "collect" or (
        statement.does and statement.act in ("use", "share", "sell")
    )
    return handled and bool(statement.data.keys() & {"precise_location", "location"})


def _by_choice(
    says: _Summaries, segments: Sequence[Sequence[Statement]], is_about: Callable[[Statement], bool]
) -> Icon:
    forced: list[Statement] = []
    chosen: list[Statement] = []
    denied: list[Statement] = []
    for segment in segments:
        offers_choice = any(one.does and _CHOICES.intersection(one.qualifiers) for one in segment)
        for one in segment:
            if is_about(one) and one.probability >= _SURE:
                (denied if not one.does else chosen if offers_choice else forced).append(one)
    if forced:
        return Icon("red", says.forced, _quotes(forced))
    if chosen:
        return Icon("yellow", says.chosen, _quotes(chosen))
    return Icon("green", says.denied if denied else says.silent, _quotes(denied))


def _retention(statements: Sequence[Statement]) -> Icon:
    kept = [one for one in statements if one.act == "keep"]
    if not kept:
        return Icon("red", _("Does not say how long data is kept"), ())
    if endless := [one for one in kept if one.period == "indefinite"]:
        return Icon("yellow", _("Some data is kept with no time limit"), _quotes(endless))
    limited = [one for one in kept if one.period == "limited"]
    if days := max(one.days or 0 for one in kept):
        summary = _LONGEST_PERIOD.format(period=period(days))
        return Icon("green", summary, _quotes(one for one in kept if one.days == days))
    if limited:
        return Icon("green", _("Data is kept as long as needed, with no figure"), _quotes(limited))
    if unbounded := [one for one in kept if one.does]:
        return Icon("yellow", _("Data is kept, with no stated limit"), _quotes(unbounded))
    return Icon("green", _("Says that data is not stored"), _quotes(kept))


def _children(passages: Sequence[Passage]) -> Icon:
    found = [read for passage in passages for read in passage if read.tag("@children") >= LIKELY]
    if not found:
        return Icon("red", _("Does not address children's privacy"), ())
    found.sort(key=lambda read: (not read.statements, -round(read.tag("@children"), 1)))
    quotes = tuple(read.unit.quote for read in found[:MOST_QUOTES])
    return Icon("green", _("Addresses children's privacy"), quotes)


def _quotes(statements: Iterable[Statement]) -> tuple[Evidence, ...]:
    quotes = dict.fromkeys(one.evidence[0] for one in sorted(statements, key=plainest_first))
    return tuple(quotes)[:MOST_QUOTES]

"""How a person made several choices at once, where nobody recorded it."""

from collections.abc import Collection, Iterator, Mapping
from datetime import timedelta

from consent_service.domain.person import Choice, Method

# A platform that logs one click as several rows may stamp each with its own time.
_ONE_CLICK = timedelta(seconds=1)
_FEWEST_OF_PART = 3


def inferred_method(act: Collection[Choice], offered: int) -> Method:
    """`offered` is how many settings a click on "all" would have covered."""
    decisions = {choice.decision for choice in act}
    is_all = len(decisions) == 1 and len(act) >= max(offered, 2)
    if is_all and decisions == {"allow"}:
        return "accept_all"
    if not any(choice.independent for choice in act):
        return "suggestions"
    return "reject_all" if is_all else "custom"


def with_methods(choices: Mapping[str, Choice], optional: int) -> Mapping[str, Choice]:
    """One person's past choices on a site that has `optional` settings to choose on."""
    unknown = [setting for setting, choice in choices.items() if choice.method is None]
    if not unknown:
        return choices
    # The site may have gained settings since, or kept some off its banner.
    offered = min(optional, max(_FEWEST_OF_PART, (optional + 1) // 2))
    found = dict(choices)
    for act in _acts({setting: choices[setting] for setting in unknown}):
        method = inferred_method(act.values(), offered)
        found |= {setting: choice.made_by(method) for setting, choice in act.items()}
    return found


def _acts(choices: Mapping[str, Choice]) -> Iterator[dict[str, Choice]]:
    act: dict[str, Choice] = {}
    latest = None
    for setting, choice in sorted(choices.items(), key=lambda pair: pair[1].at):
        if latest and choice.at - latest > _ONE_CLICK:
            yield act
            act = {}
        act[setting], latest = choice, choice.at
    yield act

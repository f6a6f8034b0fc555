"""What changed between two revisions, and for which of the site's settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from consent_service.domain.fact_labels import listed
from consent_service.domain.facts import FACTS
from consent_service.domain.site import Site
from consent_service.domain.terms import PolicyReader, Terms
from consent_service.domain.watch import Revision
from consent_service.errors import NotFoundError
from consent_service.services import policies
from consent_service.services.terms import terms_under
from policy_analysis.analysis import Analysis
from policy_analysis.diff import Diff, compare


@dataclass(frozen=True)
class SettingChange:
    """The facts that moved. If any is `worse`, earlier allows are up for review."""

    setting: str
    worse: list[str]
    better: list[str]


@dataclass(frozen=True)
class Change:
    old: Analysis
    new: Analysis
    diff: Diff
    settings: list[SettingChange]

    @property
    def summary(self) -> str:
        if not self.diff.changed:
            return "The text is the same."
        parts = [
            f"{direction.capitalize()} for people's data on {topics(facts)}."
            for direction in ("worse", "better")
            if (facts := dict.fromkeys(f for s in self.settings for f in getattr(s, direction)))
        ]
        otherwise = {
            True: "Practices changed, but for none of the site's settings.",
            False: "The wording changed, but no practice did.",
            None: "The wording changed, in a language that is not analysed.",
        }
        return " ".join(parts) or otherwise[self.diff.material]


def topics(facts: Iterable[str]) -> str:
    named = [FACTS[fact].topic for fact in facts]
    return listed(named) if named else ""


def change_between(site: Site, old: Analysis, new: Analysis) -> Change:
    diff = compare(old, new)
    settings = []
    if diff.changed and old.status == new.status == "ok":
        before, after = terms_of(site, old), terms_of(site, new)
        for name in after:
            worse, better = (
                after[name].worse_than(before[name]),
                before[name].worse_than(after[name]),
            )
            if worse or better:
                settings.append(SettingChange(name, worse, better))
    return Change(old, new, replace(diff, material=True) if settings else diff, settings)


@lru_cache(maxsize=4)
def compare_revisions(
    site: Site, old: int | None, new: int | None
) -> tuple[Revision, Revision, Change]:
    """By default the latest revision, against the one before it."""
    policies.followed_revision(site)  # says why, if there is none
    new = new or policies.list_revisions(site, limit=1)[0].number
    old = old or new - 1
    if not old:
        raise NotFoundError("revision 1 has none before it", "from")
    revisions = policies.get_revision(site, old), policies.get_revision(site, new)
    analyses = policies.analysis_of(site, old), policies.analysis_of(site, new)
    return *revisions, change_between(site, *analyses)


def terms_of(site: Site, analysis: Analysis | None) -> Mapping[str, Terms]:
    """Like `terms_under`, for a text that need not be a revision yet."""
    reader = PolicyReader(analysis)
    blank = terms_under(site, None)
    return {name: reader.terms(terms.setting, terms.placement) for name, terms in blank.items()}

"""Keeping refusals where a log's missing time zone leaves the order of two choices open."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from consent_service.domain.person import Choice, Person
from consent_service.domain.site import Site
from consent_service.domain.zoneless import replacement
from consent_service.storage.staged_rows import Row
from consent_service.storage.subjects import Subjects
from surveys.imports.logs import ZONELESS


def with_refusals_kept(
    site: Site,
    logged_by: datetime,
    people: Callable[[Iterable[Row]], Iterator[Person]],
    dry_run: bool,
    rows: Iterable[Row],
) -> Iterator[Person]:
    """`people` orders rows by their times as written, so it is given each kind of time apart."""
    by_kind: dict[bool, list[Row]] = {False: [], True: []}
    for row in rows:
        zoneless = row[-1] == ZONELESS
        by_kind[zoneless].append(row[:-1] if zoneless else row)
        if row[3] is None:  # an expiry ends allows of either kind
            by_kind[not zoneless].append(by_kind[zoneless][-1])
    new: dict[str, dict[str, Choice]] = defaultdict(dict)
    for zoneless, its_rows in by_kind.items():
        logged = {str(person.subject): person.choices[site.id] for person in people(its_rows)}
        # Times of one kind the store can order by itself. A preview shows the file alone.
        others = Subjects(site.tenant).with_times(() if dry_run else logged, site.id, not zoneless)
        held = {person.subject: site.standing(person.choices[site.id]) for person in others}
        for subject, choices in logged.items():
            theirs, kept = held.get(subject, {}), new[subject]
            for setting, choice in choices.items():
                made = replace(choice, zoneless=True) if zoneless else choice
                winner = replacement(theirs.get(setting), made, logged_by)
                if winner and (winner := replacement(kept.get(setting), winner, logged_by)):
                    kept[setting] = winner
    return (Person(subject, {site.id: its}) for subject, its in new.items() if its)

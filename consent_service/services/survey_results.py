"""What a survey's responses add up to, and exports of responses and choices."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from statistics import mode

from consent_service.clock import stored_time
from consent_service.domain.site import Site
from consent_service.errors import InvalidError
from consent_service.services.instruments import get_instrument
from consent_service.services.policies import list_revisions
from consent_service.storage.subjects import Subjects
from surveys.imports import own_log, responses
from surveys.instrument import Answer, Instrument
from surveys.scoring import score_names
from surveys.summary import Summary, summarise
from surveys.tables import csv_lines

_SAMPLED_RESPONSES = 1000


def survey_summary(tenant: str, survey: str, points: int | None = None) -> Summary:
    """On `points`, or on those most responses have. Answers on another scale are left out."""
    subjects, latest = Subjects(tenant), get_instrument(tenant, survey)
    if points is None:
        sample = [each["points"] for each in subjects.answers(survey, _SAMPLED_RESPONSES)]
        points = mode(sample) if sample else None
    instrument = latest.on_points(points)

    @cache
    def comparable(version: int, its_points: int | None) -> set[str]:
        earlier = latest if version == latest.version else get_instrument(tenant, survey, version)
        return _same_items(instrument, earlier.on_points(its_points))

    def answers() -> Iterator[Mapping[str, Answer]]:
        for each in subjects.answers(survey):
            same, given = comparable(each["version"], each["points"]), each["answers"]
            yield given if given.keys() <= same else {id: given[id] for id in same & given.keys()}

    return summarise(instrument, answers())


def _same_items(one: Instrument, other: Instrument) -> set[str]:
    """Those whose possible answers are the same, however they are worded."""
    shapes = [
        {(item.id, item.kind, item.points, *(each.id for each in item.options)) for item in items}
        for items in (one.items, other.items)
    ]
    return {str(shape[0]) for shape in shapes[0] & shapes[1]}


def parse_since(text: str) -> datetime:
    """A day or a time in ISO 8601, in UTC unless it names a zone."""
    # In an address, a plus that is not escaped arrives as a space.
    unescaped = re.sub(r"(:\d\d(?:\.\d+)?) (?=\d\d(:?\d\d)?$)", r"\1+", text.strip())
    try:
        moment = datetime.fromisoformat(unescaped)
    except ValueError:
        cause = "must be a day or a time, such as 2026-05-31 or 2026-05-31T14:00:00Z"
        raise InvalidError(cause, "since") from None
    return stored_time(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def export_responses(tenant: str, survey: str, since: datetime | None = None) -> Iterator[str]:
    """Lines of CSV, which can be imported again."""
    instrument = get_instrument(tenant, survey)
    ids, scores = list(instrument.by_id), score_names(instrument)

    def rows() -> Iterator[list[object]]:
        yield [*responses.EXPORT_COLUMNS, *ids, *(f"score_{s}" for s in scores)]
        for person in Subjects(tenant).with_responses(survey):
            given = person.responses[survey]
            if since and given.at < since:
                continue
            answers = (given.answers.get(id) for id in ids)
            yield [
                *(person.subject, given.at.isoformat(), given.version, given.points),
                *(";".join(answer) if isinstance(answer, list) else answer for answer in answers),
                *(round(given.scores[s], 4) if s in given.scores else None for s in scores),
            ]

    return csv_lines(rows())


def export_decisions(site: Site, since: datetime | None = None) -> Iterator[str]:
    """Lines of CSV with each person's latest choices, which can be imported again."""

    def rows() -> Iterator[list[object]]:
        digests: dict[int | None, str] = {
            r.number: r.snapshot for r in list_revisions(site, limit=0)
        }
        yield list(own_log.EXPORT_COLUMNS)
        for person in Subjects(site.tenant).with_choices(site.id):
            for setting, made in site.standing(person.choices[site.id]).items():
                if since and made.at < since:
                    continue
                yield [
                    *(person.subject, site.id, setting, made.decision, made.at.isoformat()),
                    *(
                        made.advice_shown,
                        made.revision,
                        digests.get(made.revision),
                        made.independent,
                        made.method,
                        made.surface,
                    ),
                ]

    return csv_lines(rows())

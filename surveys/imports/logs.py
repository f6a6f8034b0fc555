"""A platform's log of past decisions: long, with a row for each, or wide, with a column each."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from surveys.imports.cells import (
    Meanings,
    check_age,
    latest_plausible_time,
    read_exported_subject,
    read_subject,
)
from surveys.imports.log_columns import LogColumns, Settings, count_known, log_columns
from surveys.imports.own_log import extras_reader, is_own_log
from surveys.imports.report import Options, Report
from surveys.tables import Source, Table, TableError, open_table
from surveys.tables.errors import quoted
from surveys.tables.times import AmbiguousDateError, date_order, parse_time
from surveys.tables.values import clean, name_key, parse_decision, require_decision

# The subject, the time (None in a log without times), the setting, allowed, advice was shown.
# A row of our own export goes on with its `own_log.Extras`.
DecisionRow = tuple[str, float | None, str, bool, bool, *tuple[int | None, ...]]


def read_log(
    source: Source,
    site: str,
    purposes: Mapping[str, str],
    report: Report,
    options: Options | None = None,
) -> Iterator[DecisionRow]:
    """Each decision on a site whose settings are `purposes`: the wording of each, by id.

    A faulty row goes to the report. A fault of the whole file raises TableError.
    """
    options, settings = options or Options(), Settings(purposes)
    with open_table(source, lambda cells: count_known(cells, settings, options)) as table:
        columns = log_columns(table, settings, options, report)
        header, subject = table.header, columns.fields["subject"]
        decisions_of = _decision_reader(table, columns, settings)
        time_of = _time_reader(table, columns, options)
        shown = columns.fields.get("advice_shown")
        was_shown = Meanings("" if shown is None else header[shown], parse_decision)
        checks = [
            (index, Meanings(header[index], check))
            for name, check in (
                ("site", lambda cell: _check_site(cell, site)),
                ("child", check_age),
            )
            if (index := columns.fields.get(name)) is not None
        ]
        extras_of = extras_reader(header) if is_own_log(header) else None
        subject_of = read_exported_subject if extras_of else read_subject
        for number, cells in table.rows(report.reject):
            try:
                name = subject_of(cells[subject])
                for index, check in checks:
                    check[cells[index]]
                decisions, at = decisions_of(cells), time_of(cells)
                advised = shown is not None and bool(was_shown[cells[shown]])
                extras: tuple[int | None, ...] = extras_of(cells) if extras_of else ()
            except AmbiguousDateError as error:
                cause = f"{error}; give the order of dates: day-first or month-first"
                raise TableError(cause, number, header[columns.fields["time"]]) from None
            except TableError as error:
                report.reject(TableError(error.cause, number, error.column))
            except ValueError as error:
                report.reject(TableError(str(error), number, header[subject]))
            else:
                report.imported += 1
                for setting, allowed in decisions:
                    yield name, at, setting, allowed, advised, *extras


def _decision_reader(
    table: Table, columns: LogColumns, settings: Settings
) -> Callable[[list[str]], Sequence[tuple[str, bool]]]:
    header = table.header
    if not columns.settings:
        setting, decision = columns.fields["setting"], columns.fields["decision"]
        ids = Meanings(header[setting], settings.require)
        allowed = Meanings(header[decision], require_decision)
        return lambda cells: ((ids[cells[setting]], allowed[cells[decision]]),)
    wide = [(id, at, Meanings(header[at], parse_decision)) for id, at in columns.settings.items()]

    def read(cells: list[str]) -> list[tuple[str, bool]]:
        made = [(id, value) for id, at, means in wide if (value := means[cells[at]]) is not None]
        if not made:
            raise TableError("the row holds no decision")
        return made

    return read


def _time_reader(
    table: Table, columns: LogColumns, options: Options
) -> Callable[[list[str]], float | None]:
    if "time" not in columns.fields:
        return lambda cells: None
    index, clock = columns.fields["time"], columns.clock
    order = options.dates or date_order(table.column(index))
    zone, latest = options.timezone, latest_plausible_time(options)

    def read(cells: list[str]) -> float:
        text = cells[index] if clock is None else f"{cells[index]} {cells[clock]}"
        try:
            at = parse_time(text, order, zone)
        except AmbiguousDateError:
            raise
        except ValueError as error:
            cause = str(error) if text.strip() else "the time is missing"
            raise TableError(cause, column=table.header[index]) from None
        if not 0 <= at <= latest:
            future = "was in the future when this file first came; give the file's time zone"
            cause = f"{quoted(text)} {'is before 1970' if at < 0 else future}"
            raise TableError(cause, column=table.header[index])
        return at

    return read


def _check_site(cell: str, site: str) -> None:
    if cell.strip() and name_key(cell) != name_key(site):
        raise ValueError(
            f"the row is of the site {quoted(clean(cell))}; if that is {quoted(site)}, "
            "ignore the column with the mapping site="
        )

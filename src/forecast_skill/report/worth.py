"""What the report shows of each source's worth. The rest of the page never fails for it."""

from dataclasses import dataclass
from datetime import date

from forecast_skill import progress
from forecast_skill.db.database import Database
from forecast_skill.db.limits import MOST_CONTRIBUTORS, contributors
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.contribution import contributions
from forecast_skill.ensemble.office import Office
from forecast_skill.errors import Failure, explained
from forecast_skill.report.period import Period
from forecast_skill.results import Contribution, Contributions

# Sources times rows, which the time follows. This many take about a minute.
_MOST_WORK = 10_000_000


@dataclass(frozen=True)
class Worth:
    result: Contributions
    #: Each source that is no copy, followed by its copies.
    rows: list[Contribution]


def read_office(database: Database, policy: Policy, period: Period) -> Office | str | None:
    names, rows = contributors(database, policy.min_questions)
    if (sources := len(names)) < 2:
        return None
    if sources > MOST_CONTRIBUTORS or sources * rows > _MOST_WORK:
        return f"{sources:,} sources with {rows:,} rows would take too long here"
    try:
        with explained(), database.connection.transaction():
            since, until = (day and day.date() for day in period)
            return Office.read(database, since=since or date.min, until=until or date.max)
    except Failure as failure:
        return failure.cause


def worth(office: Office | str | None) -> Worth | str | None:
    if not isinstance(office, Office):
        return office
    try:
        with progress.status_line() as show:
            result = contributions(office, show=show)
    except Failure as failure:
        return failure.cause
    place = {row.forecaster: number for number, row in enumerate(result)}
    rows = sorted(result, key=lambda r: (place[r.copy_of or r.forecaster], bool(r.copy_of)))
    return Worth(result, rows) if len(rows) > 1 else None

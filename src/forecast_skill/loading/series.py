"""skill.series_forecast as a destination, and what any table of series shares with it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from forecast_skill import probes
from forecast_skill.database import Database
from forecast_skill.loading.cells import Reader, read_name
from forecast_skill.loading.destination import Column, Destination, Identity, Values
from forecast_skill.loading.header import TRY_QUANTILES, Header
from forecast_skill.loading.numbers import Numbers
from forecast_skill.loading.request import Request
from forecast_skill.loading.times import Times, bound_zone

KEY = ("forecaster", "series", "forecast_at", "horizon")

_TARGETS = """
    SELECT min(target_at) AS since, max(target_at) + '1 microsecond' AS until
    FROM pg_temp.given WHERE actual IS NOT NULL
"""


class TableOfSeries(Destination):
    """Each has one column of its own, `role`. `synonyms` are titles besides a role's own name."""

    def __init__(
        self, database: Database, request: Request, role: str, synonyms: Mapping[str, Sequence[str]]
    ) -> None:
        self.required = [*KEY[1:], "target_at", role, "predicted"]
        self.titles = {
            name: [name, *synonyms.get(name, [])]
            for name in ("forecaster", *self.required, "actual")
        }
        self.notes = Counter()
        self._request = request
        self._zone = bound_zone(database)

    def columns(self, header: Header) -> dict[str, Column]:
        numbers = Numbers(self._request, header.delimiter)
        instant = Times(self._request, self._zone, self.notes).reader("timestamptz")
        readers: dict[str, Reader] = {
            "forecaster": read_name,
            "series": read_name,
            "horizon": numbers.horizon,
            **dict.fromkeys(("forecast_at", "target_at"), instant),
            "level": numbers.level,
            **dict.fromkeys(("last_observed", "predicted", "actual"), numbers.measurement),
        }
        return {
            role: Column(role, read, required=role in self.required)
            for role, read in readers.items()
            if role in self.titles
        }

    def complete(self, row: Values) -> None:
        if row["actual"] is None:
            self.notes["No actual yet, so not scored: {rows}."] += 1


class SeriesTable(TableOfSeries):
    def __init__(self, database: Database, request: Request) -> None:
        super().__init__(database, request, "last_observed", {})
        self.name = "skill.series_forecast"

    def columns(self, header: Header) -> dict[str, Column]:
        if header.has_quantiles():
            self.notes[TRY_QUANTILES] = 1
            self.if_rows_clash += f" {TRY_QUANTILES}"
        return super().columns(header)

    def identities(self, header: Header) -> Sequence[Identity]:
        return [Identity(KEY)]

    def warnings(self, database: Database) -> probes.Warnings:
        (period,) = database.rows(_TARGETS)
        if not period["since"]:
            return {}
        return probes.about_series(database, {**period, "min_questions": 1})

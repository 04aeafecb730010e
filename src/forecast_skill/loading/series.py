"""skill.series_forecast as a destination."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import ClassVar

from forecast_skill.db import probes
from forecast_skill.db.database import Database
from forecast_skill.loading.cells import Reader, read_name
from forecast_skill.loading.destination import Column, Destination, Identity, Values
from forecast_skill.loading.header import TRY_QUANTILES, Header
from forecast_skill.loading.numbers import Numbers
from forecast_skill.loading.request import Request
from forecast_skill.loading.times import Times, bound_zone

_TARGETS = """
    SELECT min(target_at) AS since, max(target_at) + '1 microsecond' AS until
    FROM pg_temp.given WHERE actual IS NOT NULL
"""


class SeriesTable(Destination):
    name = "skill.series_forecast"
    key: Sequence[str] = ("forecaster", "series", "forecast_at", "horizon")
    required = ("series", "forecast_at", "horizon", "target_at", "last_observed", "predicted")
    #: For a role, its titles besides its own name.
    synonyms: ClassVar[Mapping[str, Sequence[str]]] = {}
    least_horizon = 0

    def __init__(self, database: Database, request: Request) -> None:
        roles = ("forecaster", *self.required, "actual")
        self.titles = {role: [role, *self.synonyms.get(role, [])] for role in roles}
        self.notes = Counter()
        self._request = request
        self._zone = bound_zone(database)

    def columns(self, header: Header, elsewhere: Collection[str]) -> dict[str, Column]:
        if "level" not in self.titles and header.has_quantiles():
            self.notes[TRY_QUANTILES] = 1
            self.if_rows_clash += f" {TRY_QUANTILES}"
        numbers = Numbers(self._request, header.delimiter)
        instant = Times(self._request, self._zone, self.notes).reader("timestamptz")
        readers: dict[str, Reader] = {
            "forecaster": read_name,
            "series": read_name,
            "horizon": partial(numbers.horizon, least=self.least_horizon),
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

    def identities(self, header: Header) -> Sequence[Identity]:
        return [Identity(self.key)]

    def warnings(self, database: Database, header: Header) -> probes.Warnings:
        (period,) = database.rows(_TARGETS)
        if not period["since"]:
            return {}
        return probes.about_series(database, period)

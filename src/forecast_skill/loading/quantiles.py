"""skill.series_quantile as a destination."""

from collections.abc import Callable, Collection
from dataclasses import replace

from forecast_skill.db.database import Database
from forecast_skill.db.probes import Warnings
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.destination import Column
from forecast_skill.loading.header import LEVEL_TITLES, QUANTILE_TITLES, Header
from forecast_skill.loading.output_types import OtherOutputs
from forecast_skill.loading.series import SeriesTable

# As forecast hubs and scoringutils have them. Not "location": it may be only a part of a series.
_SYNONYMS = {
    "forecaster": ["model", "model_id"],
    "forecast_at": ["forecast_date"],
    "target_at": ["target_end_date"],
    "level": LEVEL_TITLES,
    "predicted": QUANTILE_TITLES,
    "actual": ["observed", "true_value"],
}
_MEANINGS = {
    "mixed_targets": "its rows name different targets",
    "after_target": "it was made at or after its target, and its horizon is above 0",
    "late_nowcast": "it was made too many steps after its target for its horizon",
    "before_cutoff": "its target is within the model's knowledge cutoff",
    "mixed_actuals": "its rows have different actuals",
    "partly_filled": "only some of its rows have the actual",
}
# The arrays let the server skip the other stored forecasts before it groups their rows.
_EXCLUDED = """
    WITH in_file AS (
        SELECT forecaster, series, forecast_at, horizon, min(_line) AS line FROM pg_temp.given
        GROUP BY forecaster, series, forecast_at, horizon
    ), nearby AS MATERIALIZED (
        SELECT * FROM skill._quantile_forecasts
        WHERE forecaster = ANY (ARRAY(SELECT DISTINCT forecaster FROM in_file))
            AND series = ANY (ARRAY(SELECT DISTINCT series FROM in_file))
            AND forecast_at >= (SELECT min(forecast_at) FROM in_file)
    )
    SELECT DISTINCT ON (reason)
        reason, count(*) OVER (PARTITION BY reason) AS total, forecaster, line
    FROM in_file JOIN nearby USING (forecaster, series, forecast_at, horizon)
    WHERE reason IS NOT NULL ORDER BY reason, line"""


class QuantileTable(SeriesTable):
    name = "skill.series_quantile"
    key = (*SeriesTable.key, "level")
    required = ("series", "forecast_at", "horizon", "target_at", "level", "predicted")
    synonyms = _SYNONYMS
    least_horizon = -(2**31 - 1)
    if_rows_clash = (
        "A forecast gives each level once. Remove the wrong row or, if they forecast different "
        "things, give each a series of its own."
    )

    def columns(self, header: Header, elsewhere: Collection[str]) -> dict[str, Column]:
        columns = super().columns(header, elsewhere)
        return columns | {"level": replace(columns["level"], compared="skill._millionths({0})")}

    def row_filter(self, header: Header) -> Callable[[list[str]], bool]:
        return OtherOutputs(header, self.notes).leaves_out

    def warnings(self, database: Database, header: Header) -> Warnings:
        return {
            row["reason"]: f"forecasts stored but not scored: {row['total']:,}. The first is by "
            f"{quoted(row['forecaster'])}, from line {row['line']}: {_MEANINGS[row['reason']]}; "
            "see skill.quantile_excluded"
            for row in database.rows(_EXCLUDED)
        }

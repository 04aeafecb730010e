"""All that bears on one source's score and verdict."""

from typing import Any

from forecast_skill.db import boards
from forecast_skill.db.database import Database
from forecast_skill.errors import Failure
from forecast_skill.results import Result, from_query

_EXPLANATION = """
    SELECT
        forecaster, s.standing, s.final, s.pinned, s.in_ensemble, s.reason, s.checked_at,
        coalesce(l.n, 0) AS n, c.open, l.time_covered, l.brier, l.reference_brier,
        l.skill, l.skill_low, l.skill_high,
        (
            SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(to_jsonb(c))
            WHERE key = ANY (%(reasons)s) AND value <> '0'
        ) AS excluded,
        ARRAY(SELECT to_json(b) FROM skill.calibration(%(name)s, 5) AS b) AS calibration,
        ARRAY(SELECT to_jsonb(q) FROM skill.best_and_worst(%(name)s, 3) AS q) AS best_and_worst,
        r.slope, r.slope_low, r.slope_high, r.shift, r.diagnosis, r.recalibrated_skill, r.lean,
        r.lean_low, r.lean_high, r.skill AS uncorrected_skill, s.cause,
        (SELECT grounds FROM skill._verdicts WHERE forecaster = %(name)s AND NOT is_series),
        coalesce((SELECT answers FROM skill._late_answers() WHERE forecaster = %(name)s), 0)
            AS late_answers
    FROM skill.coverage AS c
    LEFT JOIN skill._live_board(skill._amended_policy('{}'), 1, sources => ARRAY[%(name)s]) AS l
        USING (forecaster)
    LEFT JOIN skill.standing AS s USING (forecaster)
    CROSS JOIN skill.recalibration(%(name)s) AS r
    WHERE forecaster = %(name)s AND c.scored + c.open + c.excluded + c.other_status > 0"""
_ON_A_SERIES = """
    SELECT s.*, v.grounds
    FROM skill.series_standing AS s INNER JOIN skill._verdicts AS v USING (forecaster, series)
    WHERE forecaster = %s AND series = %s"""
_ELSEWHERE = {
    "series_forecast": "Its scores on series are in: forecast-skill leaderboard --series\n"
    "For its verdict on one of them, add: --series NAME",
    "series_quantile": "Its scores on quantiles are in: forecast-skill leaderboard --quantiles",
}


def explanation(database: Database, name: str) -> Result[Any]:
    database.value("SELECT skill._require_source(%s)", [name])
    database.remember_changes()
    rows, columns = database.result(_EXPLANATION, {"name": name, "reasons": list(boards.REASONS)})
    if not rows:
        hints = [hint for table, hint in _ELSEWHERE.items() if _has_rows(database, table, name)]
        raise Failure(f'"{name}" has no forecast of a question', "\n".join(hints))
    return from_query("Explanation", rows, columns)


def on_a_series(database: Database, name: str, series: str) -> Result[Any]:
    database.value("SELECT skill._require_source(%s)", [name])
    rows, columns = database.result(_ON_A_SERIES, [name, series])
    if not rows:
        raise Failure(
            f'"{name}" has no verdict on a series "{series}"',
            "`forecast-skill check` judges every model on each of its series.",
        )
    return from_query("SeriesExplanation", rows, columns)


def _has_rows(database: Database, table: str, name: str) -> bool:
    query = f"SELECT EXISTS (SELECT FROM skill.{table} WHERE forecaster = %s)"
    return bool(database.value(query, [name]))

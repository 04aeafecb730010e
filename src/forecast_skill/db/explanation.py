"""All that bears on one source's score, gathered from the public views and functions."""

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
        r.lean_low, r.lean_high, r.skill AS uncorrected_skill
    FROM skill.coverage AS c
    LEFT JOIN skill._live_board(skill._amended_policy('{}'), 1, sources => ARRAY[%(name)s]) AS l
        USING (forecaster)
    LEFT JOIN skill.standing AS s USING (forecaster)
    CROSS JOIN skill.recalibration(%(name)s) AS r
    WHERE forecaster = %(name)s AND c.scored + c.open + c.excluded + c.other_status > 0"""
_ELSEWHERE = {
    "series_forecast": "Its scores on series are in: forecast-skill leaderboard --series\n"
    "The reason for its standing on each is in: forecast-skill check --dry-run",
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


def _has_rows(database: Database, table: str, name: str) -> bool:
    query = f"SELECT EXISTS (SELECT FROM skill.{table} WHERE forecaster = %s)"
    return bool(database.value(query, [name]))

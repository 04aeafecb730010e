"""What the report shows of the models of series."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from forecast_skill.db.database import Database
from forecast_skill.report.period import Period
from forecast_skill.results import OUT, Row

# A model that is on its series' board has that board's figures, from the shared horizons. Others
# have those of all their rows, unless the report is of a period.
_MODELS = """
    SELECT
        series, forecaster, coalesce(l.n, a.n, 0) AS n, coalesce(l.error, a.error) AS error,
        coalesce(l.naive_error, a.naive_error) AS naive_error, coalesce(l.bias, a.bias) AS bias,
        CASE WHEN l.n IS NULL THEN a.skill ELSE l.skill END AS skill, w.weight,
        s.standing, s.final, s.pinned, s.cause, r.in_use,
        l.skill_low AS low, l.skill_high AS high, FALSE AS approximate
    FROM (SELECT * FROM skill.series_scores WHERE NOT %(is_limited)s) AS a
    FULL JOIN skill.series_leaderboard_for(since => %(since)s, until => %(until)s) AS l
        USING (series, forecaster)
    FULL JOIN skill.series_weights AS w USING (series, forecaster)
    LEFT JOIN skill.series_standing AS s USING (series, forecaster)
    LEFT JOIN skill._sources AS r USING (forecaster)
    ORDER BY series COLLATE "C", l.rank, a.skill DESC NULLS LAST, forecaster COLLATE "C"
"""
_OVERALL = """
    SELECT *, skill_low AS low, skill_high AS high, FALSE AS approximate
    FROM skill.series_overall_for(since => %(since)s, until => %(until)s)
    WHERE (SELECT min(series) <> max(series) FROM skill.series_forecast)
"""


def read_models(database: Database, period: Period) -> list[Row]:
    """Series by series, with those that need attention first."""
    rows = database.rows(_MODELS, period.arguments | {"is_limited": period.is_limited})
    by_series = [list(models) for _, models in groupby(rows, itemgetter("series"))]
    return [model for models in sorted(by_series, key=_attention) for model in models]


def read_overall(database: Database, period: Period) -> Sequence[Row]:
    """Empty unless there are several series."""
    return database.rows(_OVERALL, period.arguments)


def is_used_though_out(model: Row) -> bool:
    return model["standing"] in OUT and bool(model["in_use"] or model["pinned"])


def _attention(models: Sequence[Row]) -> tuple[bool, float]:
    """A series comes first if a model that is out is still used, and then by its best skill."""
    skills = [model["skill"] for model in models if model["skill"] is not None]
    return not any(map(is_used_though_out, models)), max(skills, default=float("inf"))

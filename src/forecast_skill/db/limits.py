"""The sizes past which work is refused at once, rather than after hours or out of memory."""

from datetime import date

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure

MOST_SOURCES = 500_000
MOST_NIGHTS = 40_000

_NIGHTS = """
    SELECT count(*) FROM (
        SELECT timezone('UTC', resolved_at)::date FROM skill._forecasts()
        WHERE is_resolved AND isfinite(resolved_at) GROUP BY 1
        UNION
        SELECT timezone('UTC', target_at)::date FROM skill.series_forecast
        WHERE actual IS NOT NULL GROUP BY 1
    ) AS nights (night)
    WHERE night < %s"""


def require_few_sources(database: Database, count: int | None = None) -> None:
    """A model counts once for each series. Whoever knows the count spares a pass over the rows."""
    if count is None:
        count = database.value("SELECT count(*) FROM skill._subjects")
    if count > MOST_SOURCES:
        raise Failure(
            f"there are {count:,} sources, and the limit is {MOST_SOURCES:,}",
            "See that `forecaster` is bound to the right column, or bind a view of fewer sources.",
        )


def require_few_nights(database: Database, until: date) -> None:
    if (count := database.value(_NIGHTS, [until])) > MOST_NIGHTS:
        raise Failure(
            f"there are {count:,} nights to replay, and the limit is {MOST_NIGHTS:,}",
            "See that `resolved_at` is bound to the right column, or stop earlier with --until.",
        )

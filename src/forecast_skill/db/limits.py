"""The sizes past which work is refused at once, rather than after hours or out of memory."""

from datetime import date

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure

MOST_SOURCES = 500_000
MOST_NIGHTS = 40_000

_SOURCES = """
    SELECT count(*)
    FROM skill._subjects(ARRAY(SELECT DISTINCT forecaster FROM skill._host_rows()))"""
_NIGHTS = """
    SELECT count(*) FROM (
        SELECT timezone('UTC', resolved_at)::date FROM skill._host_rows()
        WHERE is_resolved AND resolved_at IS NOT NULL GROUP BY 1
        UNION
        SELECT timezone('UTC', target_at)::date FROM skill.series_forecast
        WHERE actual IS NOT NULL GROUP BY 1
    ) AS nights (night)
    WHERE night < %s"""


def require_few_sources(database: Database, seen: int | None = None) -> None:
    """A model counts once for each series. Having seen few enough spares counting them."""
    if (seen is None or seen > MOST_SOURCES) and (count := database.value(_SOURCES)) > MOST_SOURCES:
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

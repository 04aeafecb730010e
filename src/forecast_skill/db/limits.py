"""The sizes past which work is refused at once, rather than after hours or out of memory."""

from datetime import date

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure

MOST_SOURCES = 500_000
#: A source's answers are packed into one value, which holds 1 GB.
MOST_ROWS_OF_A_SOURCE = 10_000_000
MOST_NIGHTS = 40_000
MOST_CONTRIBUTORS = 100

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

_CONTRIBUTORS = """
    SELECT coalesce(array_agg(seat), '{}'), coalesce(sum(rows), 0) FROM (
        SELECT seat, sum(rows) AS rows FROM (
            SELECT coalesce(newest, forecaster) AS seat, count(*) AS rows
            FROM skill._host_rows() LEFT JOIN skill._versions USING (forecaster)
            WHERE is_resolved AND question_id IS NOT NULL AND skill._is_named(forecaster)
            GROUP BY 1, question_id
        ) AS answers
        GROUP BY seat HAVING count(*) >= %s
    ) AS sources"""


def contributors(database: Database, fewest: int) -> tuple[list[str], int]:
    """The newest version of each source with that many resolved questions, and all their rows.

    It scores nothing.
    """
    ((sources, rows),) = database.connection.execute(_CONTRIBUTORS, [fewest])
    return sources, int(rows)


def require_few_contributors(count: int, fewest: int) -> None:
    if count > MOST_CONTRIBUTORS:
        raise Failure(
            f"{count:,} sources have {fewest} questions or more, and the limit for contribution "
            f"is {MOST_CONTRIBUTORS}",
            "Raise --min-questions, or bind a view of fewer sources.",
        )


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

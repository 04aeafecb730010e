"""Reading the leaderboards, and who is missing from them."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from forecast_skill.db import probes
from forecast_skill.db.database import Database, call
from forecast_skill.errors import Failure
from forecast_skill.results import Result, Row, from_query

#: The columns of skill.coverage that say why rows do not count.
REASONS = (
    *("unattributed", "no_probability", "bad_probability", "bad_outcome"),
    *("after_resolution", "before_cutoff", "superseded", "void", "other_status"),
    *("after_close", "no_time", "never_open", "replaced", "resolved_before_lead", "after_lead"),
    *("no_option", "no_question", "several_winners", "no_winner", "one_option"),
    *("repeated_option", "bad_sum", "conflicting_outcome", "not_yet_due", "percent_scale"),
    *("withdrawn", "states_outcome", "last_moment", "zero_weight", "bad_weight"),
)
_NOT_RANKED = """
    SELECT *, (SELECT reference = 'known' FROM skill.policy) AS needs_times
    FROM skill.coverage
    WHERE (forecaster IS NULL OR forecaster <> ALL (%s))
        AND scored + open + excluded + other_status > 0
    ORDER BY forecaster IS NOT NULL, scored DESC, forecaster COLLATE "C"
"""
_OF_SERIES = """
    SELECT b.*, s.standing FROM {} WITH ORDINALITY AS b
    LEFT JOIN skill.series_standing AS s ON (s.series, s.forecaster) = (b.board, b.forecaster)
    ORDER BY b.ordinality"""


class SeriesBoards(NamedTuple):
    """What a page shows of series."""

    within: list[Row]
    overall: list[Row]
    #: Those with too few forecasts, the nearest to a rank first.
    missing: list[Row]
    warnings: probes.Warnings


def sources(database: Database, arguments: Mapping[str, Any] | None = None) -> Result[Any]:
    """As last refreshed, or live with these arguments of skill.leaderboard_for."""
    relation = "skill.leaderboard" if arguments is None else call("leaderboard_for", arguments)
    return from_query("Rank", *database.result(f"SELECT * FROM {relation}", arguments))


def adjusted(database: Database, arguments: Mapping[str, Any]) -> Result[Any]:
    """With these arguments of skill.adjusted_leaderboard_for."""
    query = f"SELECT * FROM {call('adjusted_leaderboard_for', arguments)}"
    return from_query("AdjustedRank", *database.result(query, arguments))


def models(database: Database, series: str | None, arguments: Mapping[str, Any]) -> Result[Any]:
    """Of that series or of all, with these arguments of skill.series_leaderboard_for."""
    _require_series(database, series)
    given = {**arguments, "only_series": series}
    query = f"SELECT * FROM {call('series_leaderboard_for', given)}"
    if not arguments:
        # That view has the standings too.
        query = "SELECT * FROM skill.series_leaderboard"
        query += " WHERE series = %(only_series)s" * (series is not None)
    board = from_query("SeriesRank", *database.result(query, given))
    board.warnings = probes.about_series(database, {**arguments, "series": series})
    return board


def of_series(database: Database, series: str | None, arguments: Mapping[str, Any]) -> SeriesBoards:
    """All that `models` and `overall` give, and who is missing, from one reading."""
    _require_series(database, series)
    given = {**arguments, "only_series": series, "boards": ["series", *["overall"] * (not series)]}
    rows = database.rows(_OF_SERIES.format(call("_series_boards", given)), given)
    within = [{**row, "series": row["board"]} for row in rows if row["board"] is not None]
    return SeriesBoards(
        [row for row in within if row["needs"] is None],
        [row for row in rows if row["board"] is None and row["needs"] is None],
        sorted((row for row in within if row["needs"] is not None), key=itemgetter("needs")),
        probes.about_series(database, {**arguments, "series": series}),
    )


def overall(database: Database, arguments: Mapping[str, Any]) -> Result[Any]:
    """With these arguments of skill.series_overall_for."""
    query = f"SELECT * FROM {call('series_overall_for', arguments)}"
    board = from_query("OverallRank", *database.result(query, arguments))
    board.warnings = probes.about_series(database, arguments)
    return board


def quantile_models(
    database: Database, series: str | None, arguments: Mapping[str, Any]
) -> Result[Any]:
    """Of that series or over all, with these arguments of skill.quantile_scores_for."""
    if series is not None and not has_quantiles(database, series):
        raise Failure(
            f'there are no quantile forecasts of a series "{series}"',
            "--quantiles alone scores all series together.",
        )
    parameters = {"series": series, **arguments}
    query = f"SELECT * FROM {call('quantile_scores_for', parameters)}"
    return from_query("QuantileRank", *database.result(query, parameters))


def missing_sources(database: Database, board: Sequence[Row]) -> Sequence[Row]:
    """The rows of skill.coverage for those with no rank on that board."""
    ranked = [row["forecaster"] for row in board if row["rank"] is not None]
    return database.rows(_NOT_RANKED, [ranked])


def has_series(database: Database, series: str | None = None) -> bool:
    return _holds(database, "series_forecast", series)


def has_quantiles(database: Database, series: str | None = None) -> bool:
    return _holds(database, "series_quantile", series)


def _require_series(database: Database, series: str | None) -> None:
    if series is not None and not has_series(database, series):
        if has_quantiles(database, series):
            raise Failure(f'the series "{series}" has quantile forecasts only', "Add --quantiles.")
        raise Failure(f'there is no series "{series}"', "--series alone shows them all.")


def _holds(database: Database, table: str, series: str | None) -> bool:
    query = f"SELECT EXISTS (SELECT FROM skill.{table} WHERE series = coalesce(%s, series))"
    return bool(database.value(query, [series]))

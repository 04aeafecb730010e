"""The command that ranks sources."""

from typing import Any

import click

from forecast_skill import api, arguments
from forecast_skill.arguments import TYPES
from forecast_skill.cli import options
from forecast_skill.db import boards, equal_terms, probes
from forecast_skill.terminal.output import print_rows
from forecast_skill.terminal.pages import (
    adjusted_table,
    leaderboard_page,
    live_leaderboard_table,
    print_warnings,
)
from forecast_skill.terminal.series import overall_table, quantile_page, series_page

# What skill.adjusted_leaderboard_for can follow.
_PLAIN_SLICES = {"since", "until", "topic", "min_questions"}


@click.command()
@click.option("--live", is_flag=True, help="Compute it now. Any slice implies this.")
@click.option("--since", type=click.DateTime(), metavar="DATE", help="Due from then (UTC).")
@click.option("--until", type=click.DateTime(), metavar="DATE", help="Due before then (UTC).")
@click.option("--min-questions", type=TYPES["min_questions"], metavar="N")
@click.option("--reference", type=TYPES["reference"])
@click.option("--topic")
@click.option("--forecast", type=TYPES["forecast"], help="Which forecasts of a question count.")
@click.option(
    "--lead-days",
    type=TYPES["lead_days"],
    metavar="N",
    help="Score what stood this long before the close. Implies --forecast lead.",
)
@click.option(
    "--series",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Rank the models of every series, or of this one, against the random walk.",
)
@click.option("--overall", is_flag=True, help="Only the ranking of models over all their series.")
@click.option(
    "--quantiles",
    is_flag=True,
    help="Rank quantile forecasts by balanced WIS, over all series or on --series NAME.",
)
@click.option(
    "--against",
    metavar="NAME",
    help="Take this source as the reference, such as a market or a seasonal model. "
    "It changes no standing.",
)
@click.option(
    "--adjusted", is_flag=True, help="Rank by Brier, allowing for easy and hard questions."
)
@click.option("--horizon", type=TYPES["horizon"], metavar="N", help="With --series or --quantiles.")
@click.option("--error", type=TYPES["error"], help="With --series.")
@options.output_format
@options.timeout_of(default=0)
@options.database_url
def leaderboard(
    live: bool,
    series: str | None,
    output_format: str,
    quantiles: bool,
    overall: bool,
    adjusted: bool,
    timeout: int,
    **slices: Any,
) -> None:
    """Rank sources by skill, as of the last refresh or check. Series are always live.

    \b
    Examples:
      forecast-skill leaderboard
      forecast-skill leaderboard --since 2026-01-01 --format csv
      forecast-skill leaderboard --against market
      forecast-skill leaderboard --series gold --horizon 1
      forecast-skill leaderboard --series --against seasonal_naive
      forecast-skill leaderboard --series --overall --format json
      forecast-skill leaderboard --quantiles --against baseline
    """
    kinds: dict[str, Any] = {
        "series": series,
        "quantiles": quantiles,
        "overall": overall,
        "adjusted": adjusted,
    }
    if series is not None and output_format == "table" and not (overall or quantiles):
        _show_series(timeout, **kinds, **slices)
        return
    with options.calling(timeout) as url:
        board = api.leaderboard(url, live=live, timeout=timeout, **kinds, **slices)

    rows, given = board.as_dicts(), {k: v for k, v in slices.items() if v is not None}
    if output_format != "table":
        print_rows(rows, board.columns, output_format)
    elif quantiles:
        print(quantile_page(rows, against=slices["against"]))
    elif overall:
        print(overall_table(rows, slices["against"]))
    elif adjusted:
        print(adjusted_table(rows))
    else:
        with options.open_database(timeout) as database, database.transaction(reads_host=False):
            if len(rows) > 1 and given.keys() <= _PLAIN_SLICES:
                rows = equal_terms.with_places(database, rows, given if live or given else None)
            if live or given:
                print(live_leaderboard_table(rows, slices["against"]))
            else:
                # This page goes on to say who is missing, which costs a pass over the forecasts.
                database.remember_changes()
                print(leaderboard_page(database, rows))
                board.warnings = probes.now(database, "leaderboard")
    print_warnings(board.warnings, under_a_table=output_format == "table")


def _show_series(timeout: int, **chosen: Any) -> None:
    """Its page has several boards, which one reading gives."""
    with options.usage_errors():
        series, given = arguments.board(**chosen)
    with options.open_database(timeout) as database, database.transaction(reads_host=False):
        database.refuse_hidden_rows(in_series=True)
        found = boards.of_series(database, series or None, given)
        print(series_page(database, found, given))
    print_warnings(found.warnings, under_a_table=True)

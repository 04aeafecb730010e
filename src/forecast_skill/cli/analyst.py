"""Commands for an analyst."""

from typing import Any

import click

from forecast_skill.arguments import TYPES
from forecast_skill.cli import files, options
from forecast_skill.cli.leaderboard import leaderboard
from forecast_skill.loading.request import Request


@click.command()
@click.argument("file", required=False)
@click.option("--keep", is_flag=True, help="Leave the server running, and say how to reach it.")
@click.option("--preset", type=TYPES["preset"], help="Judge by this preset's keys.")
@files.reading_options
def demo(file: str | None, keep: bool, preset: str | None, **reading: Any) -> None:
    """Show the whole job on a private, throwaway PostgreSQL. Your database is never touched.

    Given FILE, it ranks the forecasts in that file, which is read as by `load`.

    \b
    Examples:
      forecast-skill demo --keep
      forecast-skill demo mine.csv --map forecaster=Name
    """
    from forecast_skill.demo.own_file import rank_file
    from forecast_skill.demo.story import run_demo

    if file is not None:
        with options.usage_errors():
            rank_file(Request(file, **reading), keep=keep, preset=preset)
    elif any(reading.values()):
        raise click.UsageError("the options for reading a file need a FILE")
    else:
        run_demo(keep=keep, preset=preset)


COMMANDS = [leaderboard, demo]

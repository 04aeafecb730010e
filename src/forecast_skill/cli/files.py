"""Commands that read or write a file."""

import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from forecast_skill import api
from forecast_skill.arguments import TYPES, period
from forecast_skill.cli import options
from forecast_skill.errors import Failure
from forecast_skill.terminal.pages import print_warnings
from forecast_skill.text import printable

_READING = [
    click.option("--series", is_flag=True, help="The file holds point forecasts of series."),
    click.option("--quantiles", is_flag=True, help="It holds quantiles of series, a row for each."),
    click.option(
        "--map",
        "mapping",
        metavar="ROLE=COLUMN",
        multiple=True,
        callback=options.parse_lists,
        help="The file's column for a role; nothing after = leaves it out. Repeat question, "
        "forecaster or series to join columns into one key. yes, no, void, resolved and open "
        "take the file's own words, as in void=0.5,-1.",
    ),
    click.option("--outcomes", metavar="FILE", help="A second file, with a row for each question."),
    click.option(
        "--forecaster", metavar="NAME", type=TYPES["forecaster"], help="For rows that name none."
    ),
    click.option("--percent", is_flag=True, help="A probability or level of 30 means 30%."),
    click.option("--decimal", type=TYPES["decimal"], help="How to read 1.234 and 1,234."),
    click.option("--date-order", type=TYPES["date_order"], help="How to read 03/04/2026."),
    click.option(
        "--timezone",
        metavar="ZONE",
        type=TYPES["timezone"],
        help="Of times without one. Default: the binding's, which is UTC unless set.",
    ),
    click.option("--encoding", metavar="NAME", type=TYPES["encoding"], help="Default: UTF-8."),
]


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how to read a file, named as Request's fields."""
    for option in reversed(_READING):
        command = option(command)
    return command


@click.command()
@click.argument("file")
@reading_options
@click.option(
    "--on-match",
    type=TYPES["on_match"],
    help="For a row that contradicts a stored forecast or cannot be told from one. Default: stop.",
)
@click.option("--dry-run", is_flag=True, help="Try it all, then roll it back.")
@options.database_url
def load(**arguments: Any) -> None:
    """Load forecasts from a CSV file. It may be gzipped; - reads standard input.

    All rows are loaded or none. Rows that are already stored are not added again, and a later
    export resolves those that were open.

    \b
    Examples:
      forecast-skill load forecasts.csv
      forecast-skill load mine.csv --forecaster me --map probability=Chance --percent
      forecast-skill load forecasts.csv --outcomes results.csv --map void=tie
      forecast-skill load --series gold.csv.gz --dry-run
      forecast-skill load --quantiles hub.csv --map series=location
    """
    from forecast_skill.loading.load import show_load

    with options.calling() as url:
        rows = api.load(url, map=arguments.pop("mapping"), **arguments)
    show_load(rows)
    print_warnings(rows.warnings)
    if any(not row.dry_run and (row.added or row.updated) for row in rows):
        following = "check` now ranks and judges"
        if arguments["quantiles"]:
            following = "leaderboard --quantiles` now ranks"
        print(f"`forecast-skill {following} them.", file=sys.stderr)


@click.command()
@click.option(
    "-o",
    "--output",
    metavar="FILE.html",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    required=True,
    help="Where to write it; - is standard output.",
)
@click.option("--title", default="Forecast skill report", show_default=True)
@click.option(
    "--forecaster",
    "featured",
    metavar="NAME",
    multiple=True,
    help="Plot this source or quantile model in detail. May be repeated. Default: the best six "
    "and the worst three sources, and the best 40 quantile models.",
)
@options.since
@options.until
@options.timeout
@options.database_url
def report(
    output: Path,
    title: str,
    featured: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    timeout: int,
) -> None:
    """Write one self-contained page, to send to a manager.

    It opens with what to do about each source. Then it has the leaderboard, the open questions on
    which members disagree, what each source adds, the published forecast's score, weights and skill
    over time, calibration, the series and quantile models, and health.

    \b
    Examples:
      forecast-skill report -o skill.html
      forecast-skill report -o spring.html --since 2026-04-01 --until 2026-07-01
    """
    with options.usage_errors():
        period(since, until)

    from forecast_skill.report.period import Period
    from forecast_skill.report.saving import save
    from forecast_skill.report.snapshot import read_snapshot

    try:
        from forecast_skill.report.page import render
    except ModuleNotFoundError as error:
        raise Failure(
            f"the report needs Jinja2 and matplotlib, and {error.name} is not installed",
            "Install them: pip install jinja2 matplotlib",
        ) from None

    with options.open_database(timeout) as database:
        page = render(
            read_snapshot(database, featured, Period.of_days(since, until)), title
        ).encode()
    if output == options.STDOUT:
        sys.stdout.buffer.write(page)
    else:
        save(page, output)
        print(f"Wrote {printable(str(output))}.", file=sys.stderr)


COMMANDS = [load, report]

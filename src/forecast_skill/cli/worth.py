"""Commands that ask what a source is worth."""

import sys
from datetime import datetime

import click

from forecast_skill import api
from forecast_skill.arguments import TYPES
from forecast_skill.cli import options
from forecast_skill.db.limits import MOST_CONTRIBUTORS
from forecast_skill.db.policy import Policy
from forecast_skill.terminal.explanation import explanation_page
from forecast_skill.terminal.output import print_rows
from forecast_skill.terminal.worth import comparison_page, contribution_page


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--cluster-by",
    type=TYPES["cluster_by"],
    help="What moves together. Default: a day's questions, or an event's.",
)
@click.option(
    "--series",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Compare their forecasts of every series, or of this one.",
)
@options.output_format
@options.timeout
@options.database_url
def compare(
    a: str, b: str, cluster_by: str | None, series: str | None, output_format: str, timeout: int
) -> None:
    """Say which of two sources, or two models of series, is better.

    The test may be repeated every night. The name published stands for the published figure,
    unless a source has that name.

    \b
    Examples:
      forecast-skill compare agent_v2 agent_v1
      forecast-skill compare published market
      forecast-skill compare arima prophet --series gold
    """
    with options.calling(timeout) as url:
        rows = api.compare(url, a, b, cluster_by=cluster_by, series=series, timeout=timeout)
    if output_format == "table":
        print(comparison_page(vars(rows[0]), a, b))
    else:
        print_rows(rows.as_dicts(), rows.columns, output_format)


@click.command(epilog=f"It refuses more than {MOST_CONTRIBUTORS} sources.")
@click.option("--given", metavar="NAME", help="What each adds to this source alone, which is kept.")
@click.option(
    "--min-questions", type=TYPES["min_questions"], metavar="N", help="That a source needs."
)
@options.since
@options.until
@options.output_format
@options.timeout
@options.database_url
def contribution(
    given: str | None,
    min_questions: int | None,
    since: datetime | None,
    until: datetime | None,
    output_format: str,
    timeout: int,
) -> None:
    """Say what each source adds, and which to keep.

    Sources that are out take part, and references do not, unless given. It writes nothing.

    \b
    Examples:
      forecast-skill contribution
      forecast-skill contribution --given market --format csv
      forecast-skill contribution --since 2025-01-01
    """
    with options.calling(timeout) as url:
        rows = api.contribution(
            url, given=given, min_questions=min_questions, since=since, until=until, timeout=timeout
        )
    for note in rows.notes:
        print(note, file=sys.stderr)
    if output_format == "table":
        print(contribution_page(rows, given))
    else:
        print_rows(rows.as_dicts(), rows.columns, output_format)


@click.command()
@click.argument("name")
@click.option("--series", metavar="NAME", help="Explain a model's verdict on this series.")
@options.output_format
@options.timeout
@options.database_url
def explain(name: str, series: str | None, output_format: str, timeout: int) -> None:
    """Show why a source has its score and standing.

    \b
    Examples:
      forecast-skill explain ai_agent
      forecast-skill explain prophet --series gold
    """
    with options.calling(timeout) as url:
        rows = api.explain(url, name, timeout=timeout, series=series)
    if output_format == "table":
        with options.open_database(timeout) as database:
            policy = Policy.at_the_last_check(database)
        print(explanation_page(vars(rows[0]), policy))
    else:
        print_rows(rows.as_dicts(), rows.columns, output_format)


COMMANDS = [compare, contribution, explain]

"""Commands that describe a source, or overrule the check."""

import sys
from datetime import datetime

import click
from psycopg import sql

from forecast_skill.cli import options
from forecast_skill.terminal.pages import verdict_table
from forecast_skill.text import shown_name

_SUCCESSOR = """
    SELECT
        EXISTS (SELECT FROM skill._seats WHERE forecaster = %(name)s) AS seated,
        EXISTS (SELECT FROM skill._host_rows() WHERE forecaster = %(name)s)
        OR EXISTS (SELECT FROM skill.series_quantile WHERE forecaster = %(name)s)
        OR EXISTS (SELECT FROM skill.series_forecast WHERE forecaster = %(name)s) AS has_forecast"""

_name = click.argument("name")
_reason = click.option("--reason", required=True, help="Why. It goes into the history.")
_series = click.option("--series", help="On this series only, instead of everywhere.")


@click.group()
def source() -> None:
    """Describe a source, or overrule the check.

    \b
    Example:
      forecast-skill source register climatology --kind reference
    """


@source.command()
@_name
@click.option(
    "--kind",
    type=click.Choice(["model", "agent", "human", "reference"]),
    help="A reference is never judged, and is heard only where nobody else has answered. To "
    "score the others against a source, use: leaderboard --against NAME",
)
@click.option(
    "--knowledge-cutoff",
    type=options.DATE,
    metavar="DATE",
    help="Give no credit for answers known by the end of that day.",
)
@click.option("--no-knowledge-cutoff", is_flag=True, help="Remove the cutoff.")
@click.option(
    "--in-use/--not-in-use", default=None, help="Whether the engine uses it, member or not."
)
@click.option("--new", "is_new", is_flag=True, help="Accept a name that has no forecasts yet.")
@click.option(
    "--replaces",
    metavar="OLD",
    help="The earlier version, whose place in the ensemble it takes. An empty name undoes that.",
)
@options.database_url
def register(
    name: str,
    kind: str | None,
    knowledge_cutoff: datetime | None,
    no_knowledge_cutoff: bool,
    in_use: bool | None,
    is_new: bool,
    replaces: str | None,
) -> None:
    """Say what a source is. What you leave out stays as it was.

    \b
    Examples:
      forecast-skill source register ai_agent --kind agent --knowledge-cutoff 2026-01-31
      forecast-skill source register monte_carlo_2 --replaces monte_carlo
    """
    if knowledge_cutoff and no_knowledge_cutoff:
        raise click.UsageError("Give --knowledge-cutoff or --no-knowledge-cutoff, not both.")
    cutoff = "-infinity" if no_knowledge_cutoff else knowledge_cutoff and knowledge_cutoff.date()
    with options.open_database() as database, database.transaction(write=True):
        excluded = database.value(
            "SELECT skill.register_source(%s, %s, %s, %s, %s, %s)",
            [name, kind, cutoff, in_use, is_new, replaces],
        )
        successors = database.rows(_SUCCESSOR, {"name": name}) if replaces else []
    print(f"Registered {shown_name(name)}.")
    for successor in successors:
        place = "is in the ensemble" if successor["seated"] else "is not in the ensemble"
        print(f"It replaces {shown_name(replaces or '')}, and {place}.")
        if not successor["has_forecast"]:
            print("No forecast has that name yet. Is it the one they will have?", file=sys.stderr)
    if knowledge_cutoff:
        print(f"Its knowledge cutoff excludes {excluded} of its rows.")
    if cutoff:
        print("Its standing follows at the next check.", file=sys.stderr)


@source.command()
@_name
@_reason
@_series
@options.database_url
def retire(name: str, reason: str, series: str | None) -> None:
    """Retire and unpin a source at once, until it is reinstated.

    \b
    Example:
      forecast-skill source retire monte_carlo --reason "its price feed is broken"
    """
    _override("retire_source", name, reason, series)


@source.command()
@_name
@_reason
@_series
@options.database_url
def reinstate(name: str, reason: str, series: str | None) -> None:
    """Give a retired source a fresh record. The leaderboard keeps its whole history.

    \b
    Example:
      forecast-skill source reinstate monte_carlo --reason "its price feed is repaired"
    """
    _override("reinstate_source", name, reason, series)


@source.command()
@_name
@_reason
@_series
@options.database_url
def pin(name: str, reason: str, series: str | None) -> None:
    """Keep a source in the ensemble whatever its standing.

    \b
    Example:
      forecast-skill source pin ai_agent --reason "incumbent until it has 25 questions"
    """
    _override("pin_source", name, reason, series)


@source.command()
@_name
@click.option("--reason", help="Why. It goes into the history.")
@_series
@options.database_url
def unpin(name: str, reason: str | None, series: str | None) -> None:
    """Let a source's standing decide its membership again.

    \b
    Example:
      forecast-skill source unpin ai_agent
    """
    _override("unpin_source", name, reason, series)


def _override(function: str, *arguments: str | None) -> None:
    query = sql.SQL(
        "SELECT *, to_standing AS standing, action = 'pin' AS pinned FROM skill.{}(%s, %s, %s)"
    ).format(sql.Identifier(function))
    with options.open_database() as database, database.transaction(write=True):
        entries = database.rows(query, arguments)
    print(verdict_table(entries))

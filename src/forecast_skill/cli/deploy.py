"""Commands for a deploy."""

import sys
from typing import Any

import click

from forecast_skill import api, arguments
from forecast_skill.cli import options
from forecast_skill.db import attribution
from forecast_skill.db.database import Database, as_json
from forecast_skill.db.revisions import known_revisions
from forecast_skill.errors import Failure
from forecast_skill.schema import indexes
from forecast_skill.terminal.output import print_rows
from forecast_skill.text import printable, shown_name

_index_wait = click.option(
    "--index-wait",
    metavar="SECONDS",
    type=arguments.TYPES["index_wait"],
    default=indexes.DEFAULT_WAIT,
    show_default=True,
    help="How long building an index may wait for older transactions before it is put off.",
)


@click.command()
@click.argument("revision", default="head")
@click.option(
    "--bind",
    metavar="ROLE=NAME",
    multiple=True,
    callback=options.parse_pairs,
    help="As for `bind`. May be repeated.",
)
@click.option("--sql", is_flag=True, help="Print a script for psql; do not connect.")
@click.option(
    "--allow-publication",
    is_flag=True,
    help="Go on although logical replication publishes our tables. Upgrade subscribers first.",
)
@_index_wait
@options.database_url
def upgrade(revision: str, sql: bool, **keywords: Any) -> None:
    """Install or update the skill schema. A host table with no forecaster gains that column.

    \b
    Example:
      forecast-skill upgrade --bind question=qid --bind forecast_at=created_at
    """
    with options.calling() as url:
        rows = api.upgrade(url, revision, sql=sql, **keywords)
    if sql:
        print(rows[0].sql, end="")
    else:
        print("Upgraded. `forecast-skill status` shows how the table is read.", file=sys.stderr)


@click.command()
@click.argument("revision", default="base")
@click.option(
    "--discard-data",
    is_flag=True,
    help="Go on although stored rows, policy keys or bindings will be lost.",
)
@click.option(
    "--allow-misreading",
    is_flag=True,
    help="Go on although the older release will pass over a role that your rows use.",
)
@click.option(
    "--allow-exposure",
    is_flag=True,
    help="Go on although the older release will show stored results to restricted roles.",
)
@options.database_url
def downgrade(revision: str, **accepted: bool) -> None:
    """Go back to REVISION, or remove the toolkit. The host table and its names stay.

    \b
    Example:
      forecast-skill downgrade base --discard-data
    """
    from forecast_skill.schema import migrate

    migrate.downgrade(options.chosen_url(), revision, **accepted)


@click.command()
@options.output_format
@options.database_url
def status(output_format: str) -> None:
    """Show how the host table is read. For each gap, it says what is switched off.

    \b
    Example:
      forecast-skill status
    """
    with options.open_database() as database:
        _print_binding(database, output_format)


@click.command()
@click.argument("changes", metavar="ROLE=NAME...", nargs=-1, callback=options.parse_pairs)
@_index_wait
@options.output_format
@options.database_url
def bind(changes: dict[str, str], index_wait: int, output_format: str) -> None:
    """Say which host column plays which role. An empty NAME leaves a role unbound.

    The roles are probability, outcome, forecaster, status, row_key, question, forecast_at,
    resolved_at, topic, opened_at, closes_at (as scheduled), option, option_order, event (that
    several questions turn on), withdrawn_at and question_weight. The settings table (which may be a
    view), timezone, resolved, open, scale, yes, no, void and other (the catch-all option) are bound
    in the same way. Roles that were never chosen look for their default columns again.

    \b
    Examples:
      forecast-skill bind question=qid forecast_at=created_at
      forecast-skill bind resolved=settled,closed timezone=Europe/Bucharest
      forecast-skill bind scale=percent yes=right no=wrong void=annulled
    """
    with options.open_database() as database:
        with database.transaction(write=True, reads_host=False):
            database.value("SELECT skill.bind(%s)", [as_json(changes)])
        indexes.build(database.connection, index_wait)
        _print_binding(database, output_format)


@click.command()
@click.argument("name")
@click.option("--where", "condition", metavar="SQL", required=True, help="On the host's columns.")
@click.option("--dry-run", is_flag=True, help="Count the rows, but write nothing.")
@options.database_url
def attribute(name: str, condition: str, dry_run: bool) -> None:
    """Name the source of rows that have none, in short batches. It is safe to run again.

    \b
    Example:
      forecast-skill attribute monte_carlo --where "method = 'mc'" --dry-run
    """
    with options.open_database() as database:
        result = attribution.attribute(database, name, condition, dry_run=dry_run)
    verb = "Would attribute" if dry_run else "Attributed"
    print(f"{verb} {result.named} row{'s' * (result.named != 1)} to {shown_name(name)}.")
    if result.missed:
        raise Failure(
            f"{result.missed} more could not be named: another transaction is using them, "
            "or a trigger refuses the update",
            "Run this again later.",
        )


@click.command()
@click.argument("role")
@click.option(
    "--as",
    "access",
    type=click.Choice(["analyst", "cron", "engine", "none"]),
    multiple=True,
    required=True,
    help="May be repeated. Replaces the access that ROLE had.",
)
@options.database_url
def grant(role: str, access: tuple[str, ...]) -> None:
    """Give an existing database role the least that its job needs.

    An analyst reads everything. Besides that, cron may refresh, check and publish, and an engine
    may publish, and add forecasts of series and their actual values. The access follows later
    upgrades and bindings.

    \b
    Examples:
      forecast-skill grant ana --as analyst
      forecast-skill grant ana --as none
    """
    kinds = sorted(set(access) - {"none"})
    if kinds and "none" in access:
        raise click.UsageError("--as none cannot be combined with another --as")
    with options.open_database() as database, database.transaction(write=True, reads_host=False):
        database.value("SELECT skill.grant_access(%s, %s)", [role, kinds])
    print(f"Access of {printable(role)}: {', '.join(kinds) or 'none'}.")


def _print_binding(database: Database, output_format: str) -> None:
    with database.transaction(reads_host=False):
        if output_format == "table":
            print(f"Revision {known_revisions()[-1]}, up to date.\n")
        print_rows(*database.result("SELECT * FROM skill.binding"), output_format)
        database.require_sound_binding()
        if indexes.pending(database.connection):
            print("The host's indexes are behind. Run: forecast-skill upgrade", file=sys.stderr)


COMMANDS = [upgrade, downgrade, status, bind, attribute, grant]

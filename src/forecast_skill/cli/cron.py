"""Commands for cron."""

import sys
from typing import Any

import click

from forecast_skill import api
from forecast_skill.cli import options
from forecast_skill.cli.health import health
from forecast_skill.results import Result, Standing
from forecast_skill.terminal.digest import MOST_IN_FULL, digest
from forecast_skill.terminal.output import print_rows
from forecast_skill.terminal.pages import print_warnings, verdict_table
from forecast_skill.terminal.streams import ending_cleanly

_CHANGED = 3
_STORED = "The check is stored, so the next will not repeat its news: see skill.standing_history."
_silent = click.option("--quiet", is_flag=True, help="Print nothing unless it fails.")


@click.command()
@_silent
@options.timeout
@options.database_url
def refresh(quiet: bool, timeout: int) -> None:
    """Recompute skill.leaderboard, without blocking its readers.

    \b
    Example:
      forecast-skill refresh --quiet
    """
    with options.open_database(timeout) as database, database.transaction(write=True):
        count = database.value("SELECT skill.refresh()")
    if not quiet:
        print(f"Refreshed. Sources on the leaderboard: {count}.")


@click.command()
@click.option("--dry-run", is_flag=True, help="Judge, but write nothing.")
@options.policy_file
@options.preset
@click.option(
    "--quiet",
    is_flag=True,
    help=f"Print changes only, so that cron mails only news. Past {MOST_IN_FULL}, a table gives "
    "counts and the changes that matter most, and of series only those to or from promoted or "
    "retired; CSV and JSON have them all.",
)
@click.option("--fail-on-change", is_flag=True, help="Exit with 3 if any standing changed.")
@options.output_format
@options.timeout
@options.database_url
def check(
    dry_run: bool,
    policy_changes: dict[str, Any] | None,
    quiet: bool,
    fail_on_change: bool,
    output_format: str,
    timeout: int,
    preset: str | None,
) -> None:
    """Refresh, then promote, shadow or retire each source.

    \b
    Examples:
      forecast-skill check --quiet
      forecast-skill check --policy stricter.toml
    """
    with options.calling(timeout) as url:
        rows = api.check(
            url, dry_run=dry_run, policy=policy_changes, quiet=quiet, timeout=timeout, preset=preset
        )

    written = not (dry_run or preset or policy_changes is not None)
    with ending_cleanly(if_unwritten=_STORED if written else None):
        _print_check(rows, output_format, quiet=quiet, written=written)
    if fail_on_change and any(row.changed for row in rows):
        sys.exit(_CHANGED)


def _print_check(rows: Result[Standing], output_format: str, *, quiet: bool, written: bool) -> None:
    print_warnings(rows.warnings)
    is_told = bool(rows) or not quiet
    if output_format != "table":
        if is_told or output_format == "json":
            print_rows(rows.as_dicts(), rows.columns, output_format)
    elif quiet:
        if is_told := bool(mail := digest(rows.as_dicts(), written=written)):
            print(mail)
    elif rows:
        print(verdict_table(rows.as_dicts()))
    else:
        print("No forecast names its source yet, so there is nobody to judge.", file=sys.stderr)

    if is_told:
        for note in rows.notes:
            print(note, file=sys.stderr)
        if not written:
            print("Dry run: nothing was written.", file=sys.stderr)


@click.command()
@_silent
@options.timeout
@options.database_url
def publish(quiet: bool, timeout: int) -> None:
    """Put the ensemble's figures on record.

    Each that has changed is added to skill.published.

    \b
    Example:
      forecast-skill publish --quiet
    """
    with options.calling(timeout) as url:
        (done,) = api.publish(url, timeout=timeout)
    if not quiet:
        print(f"Published. Figures that changed: {done.changed}.")


COMMANDS = [refresh, check, publish, health]

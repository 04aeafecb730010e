"""Commands for whoever sets the rules."""

import sys
from pathlib import Path

import click

from forecast_skill.arguments import TYPES
from forecast_skill.cli import options
from forecast_skill.cli.replay import replay
from forecast_skill.cli.source import source
from forecast_skill.db.policy import Policy, read_policy_file, with_preset


@click.group()
def policy() -> None:
    """Show or change the rules for ranking and judging.

    \b
    Example:
      forecast-skill policy show > policy.toml
    """


@policy.command()
@options.database_url
def show() -> None:
    """Print the stored policy as TOML.

    \b
    Example:
      forecast-skill policy show > policy.toml
    """
    with options.open_database() as database, database.transaction(reads_host=False):
        print(Policy.load(database).as_toml())


@policy.command()
@click.argument("file", type=click.Path(path_type=Path))
@options.database_url
def apply(file: Path) -> None:
    """Store the keys in a TOML file. Keys that it leaves out keep their values.

    \b
    Example:
      forecast-skill policy apply policy.toml
    """
    changes = read_policy_file(file)
    with options.open_database() as database, database.transaction(write=True, reads_host=False):
        stored = Policy.apply(database, changes)
    _show_stored(stored)


@policy.command()
@click.argument("name", type=TYPES["preset"])
@options.database_url
def use(name: str) -> None:
    """Store the keys of classic, or of recommended, which is the default.

    \b
    Example:
      forecast-skill policy use classic
    """
    with options.open_database() as database:
        changes = with_preset(database, name) or {}
        with database.transaction(write=True, reads_host=False):
            stored = Policy.apply(database, changes)
    _show_stored(stored)


def _show_stored(stored: Policy) -> None:
    print(stored.as_toml())
    print("Stored. Standings follow at the next check.", file=sys.stderr)


COMMANDS = [policy, source, replay]

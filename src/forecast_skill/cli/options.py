"""Options that several commands share, and the database that they lead to."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from forecast_skill import arguments, progress
from forecast_skill.db.database import Database
from forecast_skill.db.policy import read_policy_file
from forecast_skill.errors import BadUsage, Failure
from forecast_skill.terminal.streams import complain

STDOUT = Path("-")
DATE = click.DateTime(["%Y-%m-%d"])
_GRACE_SECONDS = 2


def _remember_url(ctx: click.Context, _: click.Parameter, url: str | None) -> None:
    if url is not None:
        ctx.meta["url"] = url


def _read_policy(_: click.Context, __: click.Parameter, path: Path | None) -> dict[str, Any] | None:
    return None if path is None else read_policy_file(path)


def parse_lists(
    _: click.Context, __: click.Parameter, pairs: Sequence[str]
) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for pair in pairs:
        role, equals, name = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not of the form ROLE=NAME")
        lists.setdefault(role, []).append(name)
    return lists


def parse_pairs(ctx: click.Context, param: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    return {role: names[-1] for role, names in parse_lists(ctx, param, pairs).items()}


database_url = click.option(
    "--database-url",
    metavar="URL",
    expose_value=False,
    callback=_remember_url,
    help="Default: DATABASE_URL, else libpq's PG* variables and service files.",
)
since = click.option("--since", type=DATE, metavar="DATE", help="Score from this UTC day on.")
until = click.option("--until", type=DATE, metavar="DATE", help="Stop before this UTC day.")
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
policy_file = click.option(
    "--policy",
    "policy_changes",
    metavar="FILE",
    type=click.Path(path_type=Path),
    callback=_read_policy,
    help="Try the keys in this TOML file in place of the stored ones. Writes nothing.",
)
preset = click.option(
    "--preset",
    type=arguments.TYPES["preset"],
    help="Try this preset's keys in place of the stored ones. Those of --policy go on top.",
)
timeout_of = partial(
    click.option,
    "--timeout",
    metavar="SECONDS",
    type=arguments.TYPES["timeout"],
    show_default=True,
    help="Give up after this long, so that runs cannot pile up. 0 waits for ever.",
)
timeout = timeout_of(default=arguments.DEFAULT_TIMEOUT)


def chosen_url() -> str | None:
    url: str | None = click.get_current_context().meta.get("url")
    return url


@contextmanager
def open_database(timeout: int = 0, *, exit_status: int = 1) -> Iterator[Database]:
    with calling(timeout, exit_status=exit_status) as url, Database.open(url, timeout) as database:
        yield database


@contextmanager
def calling(
    timeout: int = 0, *, exit_status: int = 1, last_words: Callable[[Failure], None] = complain
) -> Iterator[str | None]:
    """Gives the URL for a function of the API, which then speaks and fails as a command does.

    The server enforces the timeout. A timer backs it up, for a server that has gone silent.
    """

    def give_up() -> None:
        failure = Failure(f"gave up after {timeout} s", "Check the server, or raise --timeout.")
        try:
            last_words(failure)
        finally:
            os._exit(exit_status)

    timer = threading.Timer(timeout + _GRACE_SECONDS, give_up)
    if timeout:
        timer.start()
    try:
        with progress.routed(to_log=False), usage_errors():
            yield chosen_url()
    finally:
        timer.cancel()


@contextmanager
def usage_errors() -> Iterator[None]:
    try:
        yield
    except BadUsage as error:
        raise click.UsageError(str(error)) from None

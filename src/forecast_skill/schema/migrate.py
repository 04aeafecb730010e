"""Alembic's upgrade and downgrade, without an alembic.ini or a checkout."""

import threading
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TextIO

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError

from forecast_skill.db.connection import Address
from forecast_skill.db.revisions import MIGRATIONS, known_revisions
from forecast_skill.errors import Failure
from forecast_skill.schema import host_run
from forecast_skill.schema.indexes import DEFAULT_WAIT

# Alembic keeps the state of a run in its modules' globals.
_ONE_AT_A_TIME = threading.Lock()


def upgrade(
    url: Address,
    revision: str = "head",
    *,
    binding: Mapping[str, str] | None = None,
    as_sql: bool = False,
    index_wait: int = DEFAULT_WAIT,
    allow_publication: bool = False,
    output: TextIO | None = None,
) -> list[str]:
    """Returns the revisions that it applied. A script goes to `output`, or else to stdout."""
    arguments = [f"bind.{role}={name}" for role, name in (binding or {}).items()]
    arguments += [f"index_wait={index_wait}", f"allow_publication={allow_publication}"]
    with _configured(url, revision, arguments, output) as (config, host):
        if host and not as_sql and host_run.can_join(host, url):
            config.attributes["host"] = host
            config.output_buffer, as_sql = host.output_buffer, host.as_sql
        command.upgrade(config, revision, sql=as_sql)
    return list(config.attributes.get("revisions", []))


def downgrade(url: Address, revision: str = "base", **accepted: bool) -> None:
    """The keywords are discard_data, allow_misreading and allow_exposure."""
    arguments = [f"{name}={value}" for name, value in accepted.items()]
    with _configured(url, revision, arguments) as (config, _):
        command.downgrade(config, revision)


@contextmanager
def _configured(
    url: Address, revision: str, arguments: list[str], output: TextIO | None = None
) -> Iterator[tuple[Config, MigrationContext | None]]:
    config = Config(
        cmd_opts=Namespace(x=arguments),
        attributes={"embedded": True, "address": url},
        output_buffer=output,
    )
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        # Alembic has no message for these.
        if revision.count(":") > 1 or not revision.rpartition(":")[2]:
            raise CommandError("name one revision, or for a script a range such as 0001:head")
        with _ONE_AT_A_TIME, host_run.set_aside() as host:
            yield config, host
    except CommandError as error:
        revisions = ", ".join(["base", *known_revisions(), "head"])
        raise Failure(str(error), f"The revisions are: {revisions}") from error

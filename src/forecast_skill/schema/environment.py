"""One Alembic run: a single transaction around the revisions and the binding, then the indexes."""

from typing import Any

import psycopg
import sqlalchemy
from alembic import context
from alembic.runtime.migration import MigrationInfo
from psycopg.sql import quote

from forecast_skill import progress
from forecast_skill.connection import session
from forecast_skill.database import as_json
from forecast_skill.errors import Failure, explain, explained
from forecast_skill.schema import indexes
from forecast_skill.schema.revisions import refuse_newer
from forecast_skill.schema.scripts import execute

_OPTIONS = ("url", "index_wait", "allow_publication", "discard_data")

# Alembic creates its version table before the first revision, so the schema cannot wait for one.
# CREATE SCHEMA IF NOT EXISTS would demand the right to create one even where a DBA already has.
_TAKE_TURN = """
DO $$ BEGIN
    SET LOCAL lock_timeout = '120s';
    PERFORM pg_advisory_xact_lock(hashtext('forecast-skill'), 0);
    SET LOCAL lock_timeout = '10s';
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'skill') THEN
        CREATE SCHEMA skill;
        COMMENT ON SCHEMA skill IS 'Who forecasts well. Start with skill.leaderboard.';
    END IF;
END $$"""

# A swap leaves the adapter without a body. If the host has changed under the binding, that must not
# stop the upgrade, because only an upgraded database can be bound again.
_WRITE_ADAPTER = """
DO $$ BEGIN
    IF EXISTS (SELECT FROM skill._binding) THEN
        SET LOCAL check_function_bodies = off;
        PERFORM skill._write_adapter();
        SET LOCAL check_function_bodies = on;
        IF skill._binding_problem() IS NOT NULL THEN
            RAISE WARNING 'Warning: %. Run: forecast-skill bind ROLE=NAME',
                skill._binding_problem();
        END IF;
    END IF;
END $$"""


def run_migrations() -> None:
    arguments = context.get_x_argument(as_dictionary=True)
    binding, index_wait = _binding(arguments), _index_wait(arguments)
    if context.is_offline_mode():
        # Under any other paramstyle, every % in the script would be doubled.
        _migrate(binding, dialect_name="postgresql", dialect_opts={"paramstyle": "named"})
        if _command() == "upgrade":
            context.static_output(indexes.psql_script(index_wait))
        return

    address = context.config.attributes.get("address") or arguments.get("url")
    with explained(), session(address) as connection:
        _migrate_online(binding, connection)
        if _command() == "upgrade":
            connection.autocommit = True
            indexes.build(connection, index_wait)


def _migrate_online(binding: dict[str, str], connection: psycopg.Connection[Any]) -> None:
    connection.autocommit = False
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=lambda: connection,
        # This pool leaves the connection open.
        poolclass=sqlalchemy.StaticPool,
        # A deploy that waited for its turn must see what the one before it committed.
        isolation_level="READ COMMITTED",
        use_native_hstore=False,
    )
    try:
        with engine.connect() as wrapped:
            _migrate(binding, connection=wrapped)
    except sqlalchemy.exc.DBAPIError as error:
        if isinstance(error.orig, psycopg.Error):
            raise explain(error.orig) from error
        raise


def _command() -> str:
    """Alembic runs env.py for `current` and the like too, which must change nothing."""
    return str(context.get_context().opts["fn"].__name__)


def _index_wait(arguments: dict[str, str]) -> int:
    seconds = arguments.get("index_wait", str(indexes.DEFAULT_WAIT))
    if not (seconds.isdecimal() and 1 <= int(seconds) <= indexes.LONGEST_WAIT):
        raise Failure(f"-x index_wait must be 1 to {indexes.LONGEST_WAIT} seconds, not {seconds}")
    return int(seconds)


def _binding(arguments: dict[str, str]) -> dict[str, str]:
    for key in arguments:
        if key not in _OPTIONS and not key.startswith("bind."):
            name = key.partition(":")[0]
            raise Failure(
                f"there is no option -x {name}",
                "Use url=, bind.ROLE=, index_wait=, allow_publication= or discard_data=.",
            )
    return {
        key.removeprefix("bind."): value
        for key, value in arguments.items()
        if key.startswith("bind.")
    }


def _migrate(binding: dict[str, str], **target: Any) -> None:
    steps: list[MigrationInfo] = []
    context.configure(
        version_table_schema="skill",
        on_version_apply=lambda step, **_: steps.append(step),
        **target,
    )
    migration, command = context.get_context(), _command()
    if command == "upgrade" and migration.opts["destination_rev"] == "base":
        raise Failure("there is no upgrade to base", "To remove the toolkit, downgrade to it.")

    with context.begin_transaction():
        if context.is_offline_mode():
            execute("SET LOCAL client_encoding = 'UTF8'")
        if command in ("upgrade", "downgrade"):
            execute(_TAKE_TURN)
        if not context.is_offline_mode():
            refuse_newer(migration.get_current_revision())
        context.run_migrations()
        # A step that ends at the base has taken the grants, and this function, with it.
        if steps and steps[-1].destination_revision_ids:
            execute("SELECT skill._renew_grants()")
            if not (binding and command == "upgrade"):
                execute(_WRITE_ADAPTER)
        if command == "upgrade":
            condition = "" if binding else " WHERE NOT EXISTS (SELECT FROM skill._binding)"
            execute(f"SELECT skill.bind({quote(as_json(binding))}){condition}")

    if not context.is_offline_mode():
        for step in steps:
            verb = "Applied" if step.is_upgrade else "Reverted"
            progress.say(f"{verb} revision {step.up_revision_id}.")
        context.config.attributes["revisions"] = [step.up_revision_id for step in steps]

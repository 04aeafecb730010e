"""One Alembic run: a single transaction around the revisions and the binding, then the indexes."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import psycopg
import sqlalchemy
from alembic import context
from alembic.runtime.migration import MigrationContext
from psycopg.sql import quote

from forecast_skill import progress
from forecast_skill.db.connection import session
from forecast_skill.db.database import as_json
from forecast_skill.db.revisions import refuse_newer
from forecast_skill.errors import Failure, explain, explained
from forecast_skill.schema import host_run, indexes, losses, older_release
from forecast_skill.schema.scripts import as_owner, execute, objects_at, run
from forecast_skill.schema.swap import in_one_swap

_OPTIONS = (
    *("url", "index_wait", "discard_data"),
    *("allow_publication", "allow_misreading", "allow_exposure"),
)

# Under any other paramstyle, every % in the script would be doubled.
_OFFLINE = {"dialect_name": "postgresql", "dialect_opts": {"paramstyle": "named"}}

_WARN_OF_THE_BINDING = """
DO $$ BEGIN
    IF EXISTS (SELECT FROM skill._binding) AND skill._binding_problem() IS NOT NULL THEN
        RAISE WARNING 'Warning: %. Run: forecast-skill bind ROLE=NAME', skill._binding_problem();
    END IF;
END $$"""
_WARN_OF_EXPOSURE = """
DO $$ BEGIN
    IF to_regproc('skill._warn_of_exposure') IS NOT NULL THEN
        PERFORM skill._warn_of_exposure();
    END IF;
END $$"""
# A revision marks its new roles as left empty on purpose, so an upgrade names those as well.
_NAME_LIKELY_COLUMNS = """
DO $$ DECLARE likely record; BEGIN
    IF to_regclass('skill._likely_columns') IS NOT NULL THEN
        FOR likely IN
            SELECT
                role, without_it, string_agg(skill._visible(name), ' or ' ORDER BY ordinal) AS name
            FROM skill._likely_columns JOIN skill._roles USING (role, position)
            WHERE NOT is_declined OR {is_new} AND role IN {roles}
            GROUP BY position, role, without_it ORDER BY position
        LOOP
            RAISE WARNING '% is unbound: %. Perhaps run: forecast-skill bind %=%',
                likely.role, likely.without_it, likely.role, likely.name;
        END LOOP;
    END IF;
END $$"""
_DROP_AN_EMPTY_HISTORY = """
DO $$ BEGIN
    IF to_regclass('skill.alembic_version') IS NOT NULL AND to_regclass('skill._lock') IS NULL THEN
        DROP TABLE skill.alembic_version;
    END IF;
END $$"""
_COPY_SETTINGS = """
DO $$ BEGIN
    PERFORM set_config('{to}' || name, current_setting('{source}' || name), true)
    FROM unnest(ARRAY[
        'lock_timeout', 'statement_timeout', 'idle_in_transaction_session_timeout',
        'standard_conforming_strings', 'role']) AS name;
END $$"""
# The host may have set a role that has no rights on what its login installed.
_BECOME_THE_OWNER_IF_NEED_BE = """
DO $$ BEGIN
    PERFORM set_config('role', pg_get_userbyid(relowner), true)
    FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace
    WHERE (nspname, relname) = ('skill', '_lock')
        AND NOT pg_has_role(relowner, 'USAGE') AND pg_has_role(session_user, relowner, 'MEMBER');
END $$"""


def run_migrations() -> None:
    arguments = context.get_x_argument(as_dictionary=True)
    binding, index_wait = _binding(arguments), _index_wait(arguments)
    if host := context.config.attributes.get("host"):
        _run_inside(host, binding)
    elif context.is_offline_mode():
        _configure(**_OFFLINE)
        with context.begin_transaction():
            execute("SET LOCAL client_encoding = 'UTF8'")
            _migrate(binding)
        if _command() == "upgrade":
            context.static_output(indexes.psql_script(index_wait))
    else:
        address = context.config.attributes.get("address") or arguments.get("url")
        with _explained(), session(address) as connection:
            _run_alone(connection, binding)
            if _command() == "upgrade":
                connection.autocommit = True
                indexes.build(connection, index_wait)


def _run_inside(host: MigrationContext, binding: dict[str, str]) -> None:
    """In the host's transaction or script, which goes on afterwards with the settings it had."""

    def migrate(**target: Any) -> list[str]:
        _configure(transactional_ddl=False, **target)
        execute(_COPY_SETTINGS.format(source="", to="skill.hosts_"))
        execute(_BECOME_THE_OWNER_IF_NEED_BE)
        revisions = _migrate(binding)
        run("build_small_indexes")
        execute(_COPY_SETTINGS.format(source="skill.hosts_", to=""))
        return revisions

    if host.as_sql or host.connection is None:
        migrate(**_OFFLINE)
    else:
        with _explained(), host_run.all_or_nothing(host.connection):
            _report(migrate(connection=host.connection))


def _run_alone(connection: psycopg.Connection[Any], binding: dict[str, str]) -> None:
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
    with engine.connect() as wrapped:
        _configure(connection=wrapped)
        with _behind_gates(), context.begin_transaction():
            revisions = _migrate(binding)
    _report(revisions)


@contextmanager
def _explained() -> Iterator[None]:
    """Also for the errors that SQLAlchemy has wrapped, of our driver or the host's."""
    try:
        with explained():
            yield
    except sqlalchemy.exc.DBAPIError as error:
        if isinstance(error.orig, psycopg.Error):
            raise explain(error.orig) from error
        raise Failure(str(error.orig).partition("\nCONTEXT:")[0]) from None


@contextmanager
def _behind_gates() -> Iterator[None]:
    """See migrations/run/raise_gates.sql. The migration itself lowers them, unless it fails."""
    raised = _command() in ("upgrade", "downgrade") and _raise_gates()
    try:
        yield
    except BaseException:
        if raised:
            with suppress(sqlalchemy.exc.SQLAlchemyError), context.begin_transaction():
                run("take_turn")
                run("lower_gates")
        raise


def _raise_gates() -> bool:
    """In a transaction of its own, unless there is nothing to migrate from or to."""
    with context.begin_transaction() as transaction:
        run("take_turn")
        if not ((installed := _installed()) and _planned()):
            # Taking the turn may have created the schema.
            if transaction:
                transaction.rollback()
            return False
        names = [name for _, name in objects_at(installed) if not name.startswith("_")]
        with as_owner():
            run("lower_gates")
            execute(f"SET LOCAL skill.gated_names = {quote(names)}")
            run("raise_gates")
    return True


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
            options = ", ".join(f"{option}=" for option in _OPTIONS)
            raise Failure(f"there is no option -x {name}", f"Use {options} or bind.ROLE=.")
    return {
        key.removeprefix("bind."): value
        for key, value in arguments.items()
        if key.startswith("bind.")
    }


def _configure(**target: Any) -> None:
    context.configure(version_table_schema="skill", **target)
    if _command() == "upgrade" and context.get_context().opts["destination_rev"] == "base":
        raise Failure("there is no upgrade to base", "To remove the toolkit, downgrade to it.")


def _installed() -> str | None:
    revision = context.get_context().get_current_revision()
    refuse_newer(revision)
    return revision


def _planned() -> list[str]:
    """The revisions that this run will apply or undo."""
    migration = context.get_context()
    steps = migration.opts["fn"](migration.get_current_heads(), migration)
    return [step.revision.revision for step in steps]


def _migrate(binding: dict[str, str]) -> list[str]:
    """Returns the revisions that it applied or undid."""
    command = _command()
    if command not in ("upgrade", "downgrade"):
        _installed()
        context.run_migrations()
        return []

    run("take_turn")
    if installed := _installed():
        run("lower_gates")
    planned = _planned()
    removes_all = command == "downgrade" and "0001" in planned
    if command == "downgrade":
        context.config.attributes["undone"] = planned
        if not removes_all:
            older_release.refuse_to_harm(planned)
    elif context.is_offline_mode() and "0001" in planned:
        # The script creates this table, which an earlier downgrade may have left, empty.
        execute(_DROP_AN_EMPTY_HISTORY)
    with in_one_swap(installed, planned[-1]) if planned and command == "upgrade" else nullcontext():
        context.run_migrations()

    if planned and not removes_all:
        execute("SELECT skill._renew_grants()")
        if not (binding and command == "upgrade"):
            execute(_WARN_OF_THE_BINDING)
    if command == "upgrade":
        if not binding:
            execute(_WARN_OF_EXPOSURE)
        condition = "" if binding else " WHERE NOT EXISTS (SELECT FROM skill._binding)"
        execute(f"SELECT skill.bind({quote(as_json(binding))}){condition}")
        is_new = bool(planned) and "0001" not in planned
        execute(_NAME_LIKELY_COLUMNS.format(is_new=is_new, roles=losses.LATER_ROLES))
    return planned


def _report(revisions: list[str]) -> None:
    verb = "Applied" if _command() == "upgrade" else "Reverted"
    for revision in revisions:
        progress.say(f"{verb} revision {revision}.")
    context.config.attributes["revisions"] = revisions

"""Running inside a revision of the host's own Alembic."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
import sqlalchemy
from alembic import context, op
from alembic.runtime.migration import MigrationContext

from forecast_skill.db.connection import Address, relay, session

# SET ROLE and SET SESSION AUTHORIZATION leave usename as it was at the login.
_WHERE_AND_WHO = """
    SELECT
        concat_ws(' ', current_database(), extract(epoch FROM pg_postmaster_start_time())),
        usename::text, session_user::text, current_user::text
    FROM pg_stat_activity WHERE pid = pg_backend_pid()"""


@contextmanager
def set_aside() -> Iterator[MigrationContext | None]:
    """The host's run, if there is one. Its `op` and `context` are globals, which ours replaces."""
    globals_before = [(vars(module), dict(vars(module))) for module in (op, context)]
    try:
        host = context.get_context()
    except (NameError, AttributeError):
        host = None
    try:
        yield host
    finally:
        for now, before in globals_before:
            now.update(before)


def can_join(host: MigrationContext, address: Address) -> bool:
    """Whether the address means the host's database, and a role that the host is or logged in as.

    There a connection of our own would wait for the host's locks, and outlast its rollback.
    """
    if host.dialect.name != "postgresql":
        return False
    if host.as_sql or host.connection is None:
        return True
    if address is None and (address := os.environ.get("DATABASE_URL")) is None:
        return True
    if address in (host.connection, host.connection.connection.driver_connection):
        return True
    if isinstance(address, str) and _is_url_of(host.connection.engine, address):
        return True
    with session(address) as connection:
        ((database, *roles),) = connection.execute(_WHERE_AND_WHO)
    hosts_database, *hosts_roles = host.connection.exec_driver_sql(_WHERE_AND_WHO).one()
    return database == hosts_database and not set(roles).isdisjoint(hosts_roles)


def _is_url_of(engine: sqlalchemy.Engine, url: str) -> bool:
    """Such a URL may be of no use to libpq: the host may add a password, or another driver."""
    with suppress(sqlalchemy.exc.ArgumentError, ValueError):
        return sqlalchemy.make_url(url).set(drivername=engine.url.drivername) == engine.url
    return False


@contextmanager
def all_or_nothing(connection: sqlalchemy.Connection) -> Iterator[None]:
    """A part of the host's transaction or, in its autocommit_block, a transaction of our own."""
    begin, keep, undo = "SAVEPOINT skill", "RELEASE skill", "ROLLBACK TO skill"
    if getattr(connection.connection.dbapi_connection, "autocommit", False):
        begin, keep, undo = "BEGIN", "COMMIT", "ROLLBACK"
    driver = connection.connection.driver_connection
    if isinstance(driver, psycopg.Connection):
        driver.add_notice_handler(relay)
    connection.exec_driver_sql(begin)
    try:
        yield
    except BaseException:
        if not connection.invalidated:
            connection.exec_driver_sql(undo)
        raise
    else:
        connection.exec_driver_sql(keep)
    finally:
        if isinstance(driver, psycopg.Connection):
            driver.remove_notice_handler(relay)

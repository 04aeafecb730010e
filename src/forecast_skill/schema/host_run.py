"""Running inside a revision of the host's own Alembic."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
import sqlalchemy
from alembic import context, op
from alembic.runtime.migration import MigrationContext

from forecast_skill.db.connection import Address, relay, session

_WHO_AND_WHERE = """
    SELECT concat_ws(' ', current_user, current_database(),
        extract(epoch FROM pg_postmaster_start_time()))"""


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
    """Whether the address means the host's database and role, where we would wait for its locks."""
    if host.dialect.name != "postgresql":
        return False
    if host.as_sql or host.connection is None:
        return True
    if address is None and "DATABASE_URL" not in os.environ:
        return True
    if address in (host.connection, host.connection.connection.driver_connection):
        return True
    with session(address) as connection:
        ours = connection.execute(_WHO_AND_WHERE).fetchone()
    return ours == (host.connection.exec_driver_sql(_WHO_AND_WHERE).scalar(),)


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

"""Our indexes on the host table, built after the commit so that the host's writes go on."""

import time
from typing import Any

import psycopg

from forecast_skill import progress
from forecast_skill.errors import explain
from forecast_skill.text import printable

DEFAULT_WAIT = 60
LONGEST_WAIT = 86_400

_STATEMENTS = "SELECT * FROM skill._index_statements()"
_LOCK_KEY = "hashtext('forecast-skill'), 1"
_POLL_SECONDS = 0.2
# Not every server has all of them.
_TIMEOUTS = """pg_settings
    WHERE name IN ('statement_timeout', 'transaction_timeout', 'lock_timeout')"""


def psql_script(wait: int) -> str:
    return f"{_settings(wait)};\n{_STATEMENTS} \\gexec"


def pending(connection: psycopg.Connection[Any]) -> list[str]:
    return [statement for (statement,) in connection.execute(_STATEMENTS)]


def build(connection: psycopg.Connection[Any], wait: int = DEFAULT_WAIT) -> None:
    """Needs autocommit, and no pooler. An index that fails is only missed."""
    if not pending(connection):
        return
    timeouts = connection.execute(f"SELECT name, setting FROM {_TIMEOUTS}").fetchall()
    connection.execute(_settings(wait))
    has_turn = False
    try:
        if not (has_turn := _take_turn(connection, wait)):
            _warn("another deploy is still building it")
            return
        for statement in pending(connection):
            connection.execute(statement)
    except psycopg.Error as error:
        if connection.broken:
            raise
        _warn(explain(error).cause)
    finally:
        if not connection.broken:
            connection.execute(f"SELECT pg_advisory_unlock({_LOCK_KEY}) WHERE %s", [has_turn])
            for timeout in timeouts:
                connection.execute("SELECT set_config(%s, %s, false)", timeout)


def _settings(wait: int) -> str:
    # A build takes as long as the table is large. Only its waits for others are limited.
    value = f"CASE name WHEN 'lock_timeout' THEN '{wait}s' ELSE '0' END"
    return f"DO $$ BEGIN PERFORM set_config(name, {value}, false) FROM {_TIMEOUTS}; END $$"


def _take_turn(connection: psycopg.Connection[Any], wait: int) -> bool:
    """Polls: a concurrent build waits for every running statement, even one queued behind it."""
    deadline = time.monotonic() + wait
    while connection.execute(f"SELECT pg_try_advisory_lock({_LOCK_KEY})").fetchone() != (True,):
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _warn(cause: str) -> None:
    progress.say(
        f"Warning: an index on the host table is not finished: {printable(cause)}.\n"
        "Everything works without it, but look-ups are slower. Run `forecast-skill upgrade` again.",
        warning=True,
    )

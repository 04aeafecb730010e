"""From a URL, DATABASE_URL or libpq's own variables to an open connection."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import PGconn, TransactionStatus

from forecast_skill import progress
from forecast_skill.errors import Failure
from forecast_skill.text import printable

#: A URL, a connection of the caller's, or None for the environment's database.
Address = str | psycopg.Connection[Any] | None

_WHERE_FROM = "The database comes from --database-url (-x url=), else DATABASE_URL, else PG*."

# These yield to the URL, a service file and libpq's variables.
_DEFAULTS = {"connect_timeout": "10", "application_name": "forecast-skill"}
# What libpq calls each of asyncpg's options, or None if it has nothing of the kind.
_ASYNCPG = {
    "ssl": "sslmode",
    "timeout": "connect_timeout",
    **dict.fromkeys(["prepared_statement_cache_size", "statement_cache_size", "async_fallback"]),
    **dict.fromkeys(["max_cached_statement_lifetime", "max_cacheable_statement_size"]),
    "command_timeout": None,
}
_UNKNOWN_OPTION = re.compile(r'invalid (?:URI query parameter:|connection option) "([\w.-]+)"')


class _Borrowed(psycopg.Connection[Any]):
    """A caller's line to the server, without the caller's loaders, handlers and settings."""

    def __del__(self, *_: Any) -> None:
        """It is the caller's to close, so psycopg must not warn that it is still open."""


@contextmanager
def session(address: Address) -> Iterator[psycopg.Connection[Any]]:
    """In autocommit. A connection of the caller's is left open, and as it was."""
    if address is None or isinstance(address, str):
        with connect(address, autocommit=True) as connection:
            yield connection
        return

    _require_usable(address)
    line = address.pgconn
    notices, notifications = line.notice_handler, line.notify_handler
    # A new connection takes over both. The caller may be listening, and we never are.
    connection = _Borrowed(line)
    line.notify_handler = notifications
    try:
        connection.lock, connection.read_only = address.lock, address.read_only
        connection.autocommit, connection.prepare_threshold = True, None
        connection.add_notice_handler(relay)
        yield connection
    finally:
        line.notice_handler = notices


def connect(url: str | None, **options: Any) -> psycopg.Connection[Any]:
    try:
        # A pooler in transaction mode would lose prepared statements between transactions.
        connection = psycopg.connect(_conninfo(url), prepare_threshold=None, **options)
    except psycopg.Error as error:
        cause = str(error).splitlines()[0].removeprefix("connection failed: ")
        advice = "Check the user and password." if "password" in cause else "Check the address."
        raise Failure(f"cannot connect: {cause}", f"{advice} {_WHERE_FROM}") from None
    connection.add_notice_handler(relay)
    return connection


def _conninfo(url: str | None) -> str:
    url = url or os.environ.get("DATABASE_URL", "")
    # libpq quotes a URL that it cannot read, and takes the rest of a password with a bare @ or /
    # for the host, port or database, which it would quote too.
    unreadable = Failure(
        "the database URL cannot be read",
        "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any "
        "@ / : ? # % or space in the password.",
    )
    try:
        given = conninfo_to_dict(_for_libpq(url))
    except (psycopg.Error, UnicodeError) as error:
        raise _unknown_option(url, str(error)) or unreadable from None
    host, port, database = (str(given.get(key, "")) for key in ("host", "port", "dbname"))
    if (
        "@" in host[1:]
        or not re.fullmatch(r"[\d,]*", port)
        or ("@" in database and "%40" not in url)
    ):
        raise unreadable

    return make_conninfo("", **{**_DEFAULTS, **_settled(given), **given, "client_encoding": "UTF8"})


def _for_libpq(url: str) -> str:
    """SQLAlchemy's URLs name a driver, and that of asyncpg has options of its own."""
    plain = re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", url)
    if not url.partition("://")[0].endswith("+asyncpg"):
        return plain
    address, _, query = plain.partition("?")
    options = [
        f"{_ASYNCPG.get(name, name)}{equals}{value}"
        for name, equals, value in (option.partition("=") for option in query.split("&"))
        if _ASYNCPG.get(name, name)
    ]
    return f"{address}?{'&'.join(options)}"


def _settled(given: Mapping[str, Any]) -> dict[str, str]:
    """What libpq makes of the address. psycopg would look up PGHOST, past a service's host."""
    # libpq reads the service file and the variables, then stops at this sslmode before it connects.
    attempt = PGconn.connect_start(make_conninfo("", **{**given, "sslmode": "stop"}).encode())
    options = {option.keyword.decode(): option.val for option in attempt.info}
    attempt.finish()
    wanted = ("host", "hostaddr", "port", *_DEFAULTS)
    return {key: os.fsdecode(value) for key in wanted if (value := options[key]) is not None}


def _unknown_option(url: str, error: str) -> Failure | None:
    """Unless what libpq took for an option may be a part of the password."""
    if not (found := _UNKNOWN_OPTION.match(error)):
        return None
    before, *after = re.split(rf"(?:^|[?&\s]){re.escape(found[1])}\s*=", url, maxsplit=1)
    if not after or "@" in after[0]:
        return None
    name = "an option after the password" if "password" in before.rpartition("@")[2] else None
    return Failure(
        f"libpq does not know {name or f'the option {found[1]}'} in the database URL",
        "Remove it: other drivers have options of their own. psql takes the same URL as this.",
    )


def relay(notice: psycopg.errors.Diagnostic) -> None:
    is_warning = notice.severity_nonlocalized == "WARNING"
    progress.say(printable(notice.message_primary or ""), warning=is_warning)


def _require_usable(connection: object) -> None:
    if not isinstance(connection, psycopg.Connection):
        kind = type(connection)
        raise Failure(
            "the database must be a URL or a psycopg 3 connection, "
            f"not {kind.__module__}.{kind.__name__}"
        )
    if connection.closed:
        raise Failure("the connection is closed")
    if connection.info.transaction_status != TransactionStatus.IDLE:
        raise Failure(
            "the connection is inside a transaction, and this needs transactions of its own",
            "Commit or roll back first, or connect with autocommit=True.",
        )
    if connection.info.encoding == "ascii":
        raise Failure(
            "the connection's encoding is SQL_ASCII, in which psycopg reads text as bytes",
            'Connect with client_encoding="UTF8".',
        )

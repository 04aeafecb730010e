"""Failures that a user can act on, and how they are put into words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from forecast_skill.text import printable

_PASSWORD = re.compile(r"(://[^:/\s]*:)\S+(?=@)|(password\s*=\s*)(?:'[^']*'|[^\s&]+)")
# How a library that cannot be loaded, and a thread, fail for want of memory.
_NO_ROOM = re.compile("failed to map segment|can't start new thread")

_HINTS = {
    "42501": "Use the role that ran the upgrade, or one given access with `forecast-skill grant`.",
    "55P03": "Another session holds a lock that this needs. Nothing was changed; try again.",
    "57014": "Nothing was changed. If the work needs longer, raise --timeout, or the role's "
    "statement_timeout if that is the shorter.",
    "25P03": "Nothing was changed. Raise the role's idle_in_transaction_session_timeout.",
    "25P04": "Nothing was changed. Raise the role's transaction_timeout.",
    "53200": "The server is out of memory. Nothing was changed; give it more, or try again.",
    "22021": "Some stored text is not UTF-8, as a SQL_ASCII database allows. Convert those rows.",
    "25000": "If the host has gained a view or a policy since it was bound: forecast-skill bind",
    "25006": "This command writes, so it needs the primary server and a role that may write.",
}


# The server's own advice here would have someone drop others' views, or switch off row security.
_DEPENDANTS = "Nothing was changed. Drop or change what depends on it, then run this again."
_ROW_SECURITY = (
    "A part of the rows would give wrong verdicts. Use a role with BYPASSRLS or a policy USING "
    "(true), or bind a view that is owned by the table's owner: forecast-skill bind table=VIEW. "
    "Everyone with access then reads all that the view shows."
)
_MEMORY = "Give this process more: docs/performance.md says what an office of your size takes."


class Failure(Exception):
    """Something went wrong that is no bug: the cause and, on the next line, the way out."""

    def __init__(self, cause: str, way_out: str | None = None) -> None:
        super().__init__(hide_passwords(f"{cause}\n{way_out}" if way_out else cause))

    @property
    def cause(self) -> str:
        return str(self).splitlines()[0]


class BadUsage(Failure):
    """An option is wrong, whatever the database holds. A command exits with 2."""


def hide_passwords(text: str) -> str:
    return _PASSWORD.sub(lambda match: f"{match[1] or match[2]}***", text)


def error_text(failure: Failure) -> str:
    return "Error: " + "\n".join(map(printable, str(failure).split("\n")))


def explain(error: psycopg.Error) -> Failure:
    """The server's own words, without the call stack that psycopg appends."""
    report = error.diag
    cause = "\n".join(filter(None, [report.message_primary, report.message_detail]))
    if isinstance(error, psycopg.OperationalError) and not cause:
        return Failure(f"lost the database connection: {str(error).splitlines()[0]}")
    if isinstance(error, psycopg.errors.DependentObjectsStillExist):
        return Failure(cause, _DEPENDANTS)
    # Row security has no SQLSTATE of its own, and the message may be translated.
    if report.source_function == "check_enable_rls":
        return Failure(cause, _ROW_SECURITY)
    return Failure(cause or str(error), report.message_hint or _HINTS.get(error.sqlstate or ""))


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise explain(error) from error
    except UnicodeEncodeError as error:
        text = error.object[error.start : error.end]
        way_out = "Write it in UTF-8. If the locale has another encoding, set PYTHONUTF8=1."
        raise Failure(f"{text!a} is not valid {error.encoding} text", way_out) from None
    except (MemoryError, ImportError, RuntimeError) as error:
        if not (isinstance(error, MemoryError) or _NO_ROOM.search(str(error))):
            raise
        raise Failure("out of memory", _MEMORY) from None

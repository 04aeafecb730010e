"""An installed database, used one consistent transaction at a time."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg import sql
from psycopg.rows import DictRow, dict_row

from forecast_skill.db.connection import Address, session
from forecast_skill.db.revisions import require_current
from forecast_skill.errors import Failure, explained

T = TypeVar("T")
Query = str | sql.SQL | sql.Composed
Parameters = Sequence[Any] | Mapping[str, Any] | None

_LONGEST_LOCK_WAIT = 120
_OWN_LIMITS = """
    SELECT name, setting::integer FROM pg_settings
    WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'lock_timeout')"""

# LOCAL, because a pooler hands this session to someone else after the commit.
_SAME_EVERYWHERE = """
    SET LOCAL row_security = off;
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL DateStyle = 'ISO';
    SET LOCAL extra_float_digits = 1;
    SET LOCAL jit = off"""


def as_json(value: object) -> str:
    """Without \\u escapes, which a SQL_ASCII database cannot turn into text."""
    return json.dumps(value, ensure_ascii=False, default=str)


def call(function: str, arguments: Mapping[str, Any]) -> str:
    """A call of that function in schema skill, with a placeholder for each argument."""
    return f"skill.{function}({', '.join(f'{name} => %({name})s' for name in arguments)})"


class Database:
    """A connection to a database at this release's revision. A timeout of 0 means none."""

    def __init__(self, connection: psycopg.Connection[Any], timeout: int = 0) -> None:
        self.connection = connection
        self.timeout = timeout
        self._own_limits: dict[str, int] = dict(connection.execute(_OWN_LIMITS))

    @classmethod
    @contextmanager
    def open(cls, url: Address, timeout: int = 0) -> Iterator[Self]:
        with explained(), session(url) as connection:
            database = cls(connection, timeout)
            with database.transaction(reads_host=False):
                pass  # At another revision, this fails before any work is done.
            yield database

    @contextmanager
    def transaction(self, *, write: bool = False, reads_host: bool = True) -> Iterator[None]:
        """One snapshot, all or nothing. Writers queue; readers wait only for a migration."""
        with self.connection.transaction():
            self.connection.execute(f"""
                SET TRANSACTION ISOLATION LEVEL REPEATABLE READ {"" if write else "READ ONLY"};
                {self._usual_limits()};
                {_SAME_EVERYWHERE}
            """)
            require_current(self.connection, write=write)
            self.refuse_hidden_rows()
            if reads_host:
                self.require_sound_binding()
            yield

    @contextmanager
    def live_transaction(self, limits: str | None = None) -> Iterator[None]:
        """Each statement sees what was committed before it. It does not wait for a check."""
        with self.connection.transaction():
            self.connection.execute(f"""
                SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
                {limits or self._usual_limits()};
                {_SAME_EVERYWHERE}
            """)
            require_current(self.connection)
            yield

    def host_transaction(self) -> AbstractContextManager[None]:
        """For writing host rows: it never sits idle on their locks."""
        return self.live_transaction(self.limits(idle=2, lock=10))

    def limits(self, *, statement: float = 0, idle: float = 0, lock: float = 0) -> str:
        """SQL that sets these timeouts, in seconds, except where the session's own are stricter."""
        ours = {"statement": statement, "idle_in_transaction_session": idle, "lock": lock}
        settings = []
        for name, seconds in ours.items():
            both = round(seconds * 1000), self._own_limits[f"{name}_timeout"]
            settings.append(f"SET LOCAL {name}_timeout = {min(filter(None, both), default=0)}")
        return "; ".join(settings)

    def _usual_limits(self) -> str:
        lock_wait = min(self.timeout or _LONGEST_LOCK_WAIT, _LONGEST_LOCK_WAIT)
        return self.limits(statement=self.timeout, idle=self.timeout, lock=lock_wait * 0.9)

    def refuse_hidden_rows(self, *, in_series: bool | None = None) -> None:
        """For this transaction. Without it, even a policy that hides nothing is an error."""
        self.value("SELECT skill._refuse_hidden_rows(current_user, %s)", [in_series])

    def require_sound_binding(self) -> None:
        if problem := self.value("SELECT skill._binding_problem()"):
            raise Failure(problem, "Bind the new name: forecast-skill bind ROLE=NAME")

    def remember_changes(self) -> None:
        """Takes the fingerprints once, for all later readings of a read-only `transaction`."""
        self.connection.execute(
            "SELECT skill._remember_changes() WHERE skill._binding_problem() IS NULL"
        )

    def result(
        self, query: Query, parameters: Parameters = None
    ) -> tuple[list[DictRow], list[str]]:
        """The rows, and the names of the columns even if there are no rows."""
        cursor = self.connection.cursor(row_factory=dict_row).execute(query, parameters)
        return cursor.fetchall(), [column.name for column in cursor.description or []]

    def rows(self, query: Query, parameters: Parameters = None) -> list[DictRow]:
        return self.result(query, parameters)[0]

    def value(self, query: Query, parameters: Parameters = None) -> Any:
        return self.connection.execute(query, parameters).fetchall()[0][0]

    @contextmanager
    def meanwhile(
        self, work: Callable[[], T], then: Callable[[], object]
    ) -> Iterator[Callable[[], T]]:
        """Has the server do both while the block computes. What it gives waits for the first."""
        with ThreadPoolExecutor(max_workers=1) as thread:
            first, second = thread.submit(work), thread.submit(then)
            try:
                yield first.result
                first.result()
                second.result()
            except BaseException:
                second.cancel()
                if first.running() or second.running():
                    # If memory has run out, cancelling fails too, and would hide that cause.
                    with suppress(psycopg.OperationalError):
                        self.connection.cancel_safe()
                raise

    @contextmanager
    def stream(self, query: Query, parameters: Parameters = None) -> Iterator[Iterator[Any]]:
        """One row in memory at a time. The connection can do nothing else inside the block."""

        def rows() -> Generator[Any, None, None]:
            yield from self.connection.cursor().stream(query, parameters, binary=True)

        with closing(rows()) as stream:
            yield stream

"""What a table has to say about itself for a file to be read into it."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from psycopg.sql import SQL, Composable

from forecast_skill.db.database import Database
from forecast_skill.db.probes import Warnings
from forecast_skill.loading.cells import Reader
from forecast_skill.loading.header import Header

Values = dict[str, str | None]


@dataclass(frozen=True)
class Column:
    """`compared` is SQL around the column, {0}, that is equal where two values mean the same."""

    name: str
    read: Reader
    compared: str = "{0}"
    required: bool = False
    comes_with_the_answer: bool = False
    is_bound: bool = True


@dataclass(frozen=True)
class Identity:
    """Rows are one forecast if they agree on these roles and meet the condition."""

    roles: Sequence[str]
    condition: str = "TRUE"


class Destination(Protocol):
    name: str
    """The table, quoted for SQL."""
    titles: Mapping[str, Sequence[str]]
    """For each role, what a file may call its column, by preference."""
    required: Sequence[str]
    """The roles that a file must have a column for."""
    notes: Counter[str]
    """What the user should know, as sentences that may end in {rows}, for the count."""
    if_rows_clash: str = "Remove the wrong one."
    """The way out, where it holds one row for each identity and the file has two that differ."""
    if_refused: str = ""
    """What else to try, where a constraint of the table refuses a row."""

    def columns(self, header: Header, elsewhere: Collection[str]) -> dict[str, Column]:
        """What is written, by role. The roles `elsewhere` are those that a second file gives.

        A role that both files lack is NULL until `complete`.
        """

    def row_filter(self, header: Header) -> Callable[[list[str]], bool] | None:
        """What tells, from its cells, that a row is not for this table and is to be left out."""
        return None

    def complete(self, row: Values) -> None:
        """Fill in what follows from the row's other values."""

    def identities(self, header: Header) -> Sequence[Identity]:
        """The ways to recognise a stored row, from the surest. The last is the loosest."""

    def is_open(self, row: str) -> Composable:
        """SQL for whether the row of that alias still waits for its answer."""
        return SQL("FALSE")

    def admit(self, database: Database, header: Header) -> None:
        """Fails if the rows of pg_temp.given must not be merged with those that are stored."""
        return

    def note_stored(self, database: Database, roles: Collection[str]) -> None:
        """Add to the notes what only the server can count. The files gave those roles."""
        return

    def warnings(self, database: Database, header: Header) -> Warnings:
        """What could mislead about the rows of pg_temp.given, now that they are stored."""
        return {}

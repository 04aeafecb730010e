"""The file's rows, copied into a temporary table whose columns have the destination's types."""

import re
from collections.abc import Iterable, Mapping

import psycopg
from psycopg.sql import SQL, Composable, Identifier

from forecast_skill.db.database import Database
from forecast_skill.loading.destination import Column
from forecast_skill.loading.lines import Lines
from forecast_skill.loading.rows import Batch


def selection(columns: Mapping[str, Column]) -> Composable:
    """The destination's columns, named after their roles."""
    return SQL(", ").join(
        SQL("{} AS {}").format(Identifier("t", column.name), Identifier(role))
        for role, column in columns.items()
    )


def stage(
    database: Database,
    table: str,
    columns: Mapping[str, Column],
    batches: Iterable[Batch],
    lines: Lines,
) -> int:
    """Fill pg_temp.given, and count its rows. In those types, it compares as it will be stored."""
    database.connection.execute(
        SQL(
            "CREATE TEMP TABLE given ON COMMIT DROP AS "
            "SELECT 0::bigint AS _line, {} FROM {} AS t WITH NO DATA"
        ).format(selection(columns), SQL(table))
    )
    count = 0
    for batch in batches:
        _copy(database, batch, lines, table)
        count += len(batch)
    database.connection.execute("ANALYZE pg_temp.given")
    return count


def _copy(database: Database, batch: Batch, lines: Lines, table: str) -> None:
    try:
        with database.connection.cursor().copy("COPY pg_temp.given FROM STDIN") as copy:
            for line, values in batch:
                copy.write_row((line, *values.values()))
    except (psycopg.DataError, psycopg.IntegrityError) as error:
        place = re.search(r"COPY given\D+(\d+)", error.diag.context or "")
        if not place:
            raise
        raise lines.failure(
            batch[int(place[1]) - 1][0],
            f"{table} cannot hold a value: {(error.diag.message_primary or '')[:300]}",
            "Correct it in the file. `forecast-skill status` shows the types of the columns.",
        ) from None

"""Naming the source of old host rows, in transactions too short for the host to notice."""

from dataclasses import dataclass
from typing import Any

import psycopg

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure, explain

# A row that the host has locked, or has moved by updating it, is left for the next pass.
_PASSES = 3


@dataclass(frozen=True)
class Attribution:
    named: int
    #: Rows that met the condition, but that the last pass could not name.
    missed: int = 0


def attribute(database: Database, name: str, condition: str, *, dry_run: bool) -> Attribution:
    with database.live_transaction():
        database.value("SELECT skill._require_name(%s)", [name])
    named = 0
    for _ in range(_PASSES):
        with database.transaction():
            batches = database.rows("SELECT * FROM skill._unattributed_batches(%s)", [condition])
        matches = sum(batch["matches"] for batch in batches)
        if dry_run:
            return Attribution(matches)
        missed = matches
        for batch in batches:
            try:
                count = _name_batch(database, name, condition, batch)
            except psycopg.Error as error:
                cause = explain(error).cause
                so_far = f"Rows named before that: {named}. They stay so."
                way_out = [error.diag.message_hint, so_far if named else "Nothing was changed."]
                raise Failure(cause, "\n".join(filter(None, way_out))) from error
            named, missed = named + count, missed - count
        if missed <= 0:
            return Attribution(named)
    return Attribution(named, missed)


def _name_batch(database: Database, name: str, condition: str, batch: dict[str, Any]) -> int:
    with database.host_transaction():
        count: int = database.value(
            "SELECT skill._attribute_batch("
            "%(name)s, %(condition)s, %(part)s::oid, %(first_row)s, %(last_row)s)",
            {"name": name, "condition": condition, **batch},
        )
    return count

"""One load, all or nothing."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psycopg
from psycopg.sql import SQL

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure, explain
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.destination import Destination
from forecast_skill.loading.host import HostTable
from forecast_skill.loading.lines import open_lines
from forecast_skill.loading.mapping import check_mapping, read_header
from forecast_skill.loading.merge import Merge
from forecast_skill.loading.outcomes import read_outcomes
from forecast_skill.loading.quantiles import QuantileTable
from forecast_skill.loading.request import Request
from forecast_skill.loading.rows import Rows
from forecast_skill.loading.series import SeriesTable
from forecast_skill.loading.spool import spooled
from forecast_skill.loading.staging import stage
from forecast_skill.results import Load, Result
from forecast_skill.text import printable

_BINDING = "SELECT * FROM skill._binding ORDER BY role"
_LOOKALIKES = """
    SELECT array_agg(name ORDER BY name COLLATE "C") AS names
    FROM (SELECT DISTINCT {}::text FROM pg_temp.given) AS names (name)
    GROUP BY skill._name_key(name) HAVING count(*) > 1 ORDER BY 1 LIMIT 5
"""
_LABELS = {"forecaster": "sources", "series": "series"} | {
    role: f"{role}s" for role in ("question", "option", "event", "topic")
}
_WORTH_ANALYZING = 1000


def show_load(result: Result[Load]) -> None:
    for note in result.notes:
        print(printable(note), file=sys.stderr)
    (load,) = result
    added, updated = ("Would add", "update") if load.dry_run else ("Added", "updated")
    left_out = f"; {load.left_out:,} left out" if load.left_out else ""
    print(
        f"{added} {_rows(load.added)} to {printable(load.table)} and {updated} "
        f"{load.updated:,}; {load.unchanged:,} already there{left_out}."
    )


def load_file(database: Database, request: Request) -> Result[Load]:
    try:
        return _load(database, request)
    except psycopg.errors.InsufficientPrivilege as error:
        raise Failure(
            error.diag.message_primary or str(error),
            "Loading needs SELECT, INSERT and UPDATE on the whole table, TEMPORARY on the "
            "database, and access from `forecast-skill grant`.",
        ) from None


def _load(database: Database, request: Request) -> Result[Load]:
    with open_lines(request) as lines, ExitStack() as stack:
        with database.host_transaction():
            if not request.of_series:
                database.require_sound_binding()
                database.value("SELECT skill._require_table('load')")
            binding = database.rows(_BINDING)
            destination = _destination(database, request)
        check_mapping(destination, request)
        outcomes = None
        if request.outcomes is not None and isinstance(destination, HostTable):
            outcomes = stack.enter_context(read_outcomes(request.outcomes, destination, request))
        elsewhere = outcomes.roles if outcomes else ()
        header = read_header(lines, destination, request, elsewhere)
        columns = destination.columns(header, elsewhere)
        answer = outcomes.answers_for(header) if outcomes else None
        rows = Rows(lines, header, destination, columns, request.forecaster, answer)
        batches = stack.enter_context(spooled(rows.batches()))
        if outcomes:
            outcomes.note_unmatched()

        with database.host_transaction():
            # The load ahead of this one may be slow.
            database.connection.execute(f"{database.limits(idle=60)}; SET LOCAL work_mem = '64MB'")
            if database.rows(_BINDING) != binding:
                raise Failure(f"the binding changed while {request.name} was read", "Try again.")
            given = stage(database, destination.name, columns, batches, lines)
            for role in sorted(_LABELS.keys() & columns.keys()):
                _note_lookalikes(database, destination, role)
            with _in_turn(database, destination, request):
                destination.admit(database, header)
                merge = Merge(database, destination, columns, request)
                counts = merge.run(given, destination.identities(header))
            if counts.added >= _WORTH_ANALYZING and not request.dry_run:
                _analyze(database, destination.name)
            destination.note_stored(database, {*header.positions, *elsewhere})
            warnings = destination.warnings(database, header)
            if request.dry_run:
                raise psycopg.Rollback
    row = Load(destination.name, **vars(counts), dry_run=request.dry_run, left_out=rows.left_out)
    return Result(Load, [row], _sentences(destination.notes), warnings)


def _destination(database: Database, request: Request) -> Destination:
    if request.quantiles:
        return QuantileTable(database, request)
    return (SeriesTable if request.series else HostTable)(database, request)


@contextmanager
def _in_turn(database: Database, destination: Destination, request: Request) -> Iterator[None]:
    """Loads queue only from here, and hold up neither a check nor the engine's own inserts."""
    database.connection.execute(
        "SELECT pg_advisory_xact_lock('skill._lock'::regclass::integer, %s::regclass::integer)",
        [destination.name],
    )
    database.connection.execute(database.limits(idle=60, lock=60))
    try:
        yield
        database.connection.execute("SET CONSTRAINTS ALL IMMEDIATE")
    except psycopg.IntegrityError as error:
        raise Failure(
            f"{destination.name} refuses a row of {request.name}: {explain(error)}",
            "Nothing was loaded. A column that the table needs goes in the file, by its name."
            f"\n{destination.if_refused}".rstrip(),
        ) from None


def _note_lookalikes(database: Database, destination: Destination, role: str) -> None:
    for twins in database.rows(_LOOKALIKES.format(role)):
        names = " and ".join(map(quoted, twins["names"][:5]))
        note = f"{names} look alike, but count as separate {_LABELS[role]}."
        destination.notes[note] = 1


def _analyze(database: Database, table: str) -> None:
    """The check that follows would otherwise be planned for the table as it was."""
    owned = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = %s::regclass"
    if database.value(owned, [table]):
        database.connection.execute(SQL("ANALYZE (SKIP_LOCKED) {}").format(SQL(table)))


def _sentences(notes: Counter[str]) -> list[str]:
    return [re.sub(r"\{rows\}(?=\.$)", _rows(n), note) for note, n in notes.items() if n]


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"

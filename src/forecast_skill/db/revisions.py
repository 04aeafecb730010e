"""Where this release's migrations are, and whether a database matches them. Needs no Alembic."""

from pathlib import Path
from typing import Any

import psycopg

from forecast_skill.errors import Failure

# A wheel carries docs/, migrations/ and sql/ inside the package; a checkout has them at its top.
_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parents[1]
MANUAL = _ROOT / "docs"
MIGRATIONS = _ROOT / "migrations"
SQL = _ROOT / "sql"


def known_revisions() -> list[str]:
    """Oldest first: revisions are numbered, and their files begin with that number."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def refuse_newer(revision: str | None) -> None:
    known = known_revisions()
    if revision is not None and revision not in known:
        raise Failure(
            f"the database is at revision {revision}, newer than this release's {known[-1]}",
            "Install the release of forecast-skill that upgraded it, or a later one.",
        )


def require_current(connection: psycopg.Connection[Any], *, write: bool = False) -> None:
    """To begin a transaction. It waits for any migration, and holds off the next until the commit.

    A writer also queues behind other writers. No lock takes the snapshot, so that comes after both.
    """
    try:
        if write:
            connection.execute("LOCK TABLE skill._lock IN EXCLUSIVE MODE")
        connection.execute("LOCK TABLE skill.alembic_version IN ACCESS SHARE MODE")
        row = connection.execute("SELECT version_num FROM skill.alembic_version").fetchone()
    except (psycopg.errors.UndefinedTable, psycopg.errors.InvalidSchemaName):
        row = None
    revision, head = row[0] if row else None, known_revisions()[-1]
    refuse_newer(revision)
    if revision != head:
        state = f"is at revision {revision}, not {head}" if revision else "has not been upgraded"
        raise Failure(f'database "{connection.info.dbname}" {state}', "Run: forecast-skill upgrade")

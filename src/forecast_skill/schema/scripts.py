"""What revisions are written with: run, install and drop the SQL files.

All of it only emits SQL and reads nothing back, so that `alembic upgrade --sql` is complete.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from alembic import context
from psycopg.sql import quote
from sqlalchemy import text

from forecast_skill.db.revisions import MIGRATIONS
from forecast_skill.schema import losses
from forecast_skill.schema.snapshots import files_at

_CREATED = re.compile(r"(?m)^CREATE (?:OR REPLACE |UNLOGGED )?(VIEW|FUNCTION|TABLE) skill\.(\w+)")
_RENAMED = re.compile(r"(?m)^ALTER TABLE skill\.(\w+) RENAME TO (\w+)")

_ACT_AS_OWNER = """
DO $$ DECLARE owner name := (
    SELECT pg_get_userbyid(relowner) FROM pg_class
    WHERE oid = to_regclass('skill._lock') AND pg_has_role(relowner, 'MEMBER'));
BEGIN
    PERFORM set_config('skill.deploying_role', current_setting('role'), true);
    PERFORM set_config('role', owner, true) WHERE owner IS NOT NULL;
EXCEPTION WHEN insufficient_privilege THEN
    RAISE '% may not SET ROLE to %, who must own what a migration creates', session_user, owner
    USING ERRCODE = 'insufficient_privilege', HINT = format(
        'Connect as %1$I, or have a DBA run: GRANT %1$I TO %2$I WITH SET TRUE',
        owner, session_user);
END $$"""
_ACT_AS_BEFORE = """
DO $$ BEGIN PERFORM set_config('role', current_setting('skill.deploying_role'), true); END $$"""


def execute(script: str) -> None:
    if is_changing_tables_only():
        context.config.attributes["postponed"].append(script)
    else:
        _send(script)


@contextmanager
def changing_tables_only() -> Iterator[list[str]]:
    """Revisions then run `create_tables` alone. Gives what they passed to `execute`, for later."""
    try:
        yield context.config.attributes.setdefault("postponed", [])
    finally:
        del context.config.attributes["postponed"]


def is_changing_tables_only() -> bool:
    return "postponed" in context.config.attributes


def _send(script: str) -> None:
    script = script.strip().removesuffix(";")
    # The host's driver may be asyncpg, which sends one statement at a time.
    if context.config.attributes.get("host") and not context.is_offline_mode():
        script = f"DO {quote(f'BEGIN EXECUTE {quote(script)}; END')}"
    # SQLAlchemy would take a bare ":word" for a parameter.
    context.execute(text(script.replace(":", r"\:")))


def run(name: str) -> None:
    """A script of migrations/run/."""
    execute((MIGRATIONS / "run" / f"{name}.sql").read_text(encoding="utf-8"))


@contextmanager
def as_owner() -> Iterator[None]:
    """Whoever deploys, as a superuser perhaps, what is created anew has the owner of the rest."""
    execute(_ACT_AS_OWNER)
    yield
    execute(_ACT_AS_BEFORE)


def create_tables(revision: str, tables: Iterable[str]) -> None:
    scripts = [_table_script(revision, name) for name in tables]
    for script in scripts:
        _send(script)
    if not is_set("allow_publication"):
        changed = re.findall(r"(?:CREATE|ALTER) TABLE skill\.(\w+)", "".join(scripts))
        _refuse_if_published(_as_renamed(changed, "".join(scripts)))


def objects_at(revision: str) -> list[tuple[str, str]]:
    """The kind and name of each table, view and overload, each after those that it uses."""
    changes = "\n".join(
        path.read_text(encoding="utf-8")
        for path in sorted((MIGRATIONS / "tables").glob("*/*.sql"))
        if path.parent.name <= revision
    )
    tables = _as_renamed((name for _, name in _CREATED.findall(changes)), changes)
    others = _CREATED.findall("\n".join(files_at(revision).values()))
    return [*(("TABLE", name) for name in tables), *others]


def _as_renamed(tables: Iterable[str], changes: str) -> list[str]:
    new_names = dict(_RENAMED.findall(changes))
    return [new_names.get(name, name) for name in tables]


def install(revision: str, objects: Iterable[str]) -> None:
    """Create or replace views and functions as they were at that revision."""
    if not is_changing_tables_only():
        for name in objects:
            execute(files_at(revision)[name])


def drop(revision: str, objects: Sequence[str], tables: Sequence[str] = ()) -> None:
    scripts = [_table_script(revision, name) for name in tables]
    drop_created(scripts + [files_at(revision)[name] for name in objects])


def drop_created(scripts: Sequence[str]) -> None:
    """Drop what those scripts create. Never CASCADE: what others have built on it is not ours."""
    for script in reversed(scripts):
        for trigger, table in re.findall(r"TRIGGER (\w+) BEFORE .* ON (skill\.\w+)", script):
            execute(f"DROP TRIGGER {trigger} ON {table}")
        for kind, name in reversed(dict.fromkeys(_CREATED.findall(script))):
            execute(_drop_overloads(name) if kind == "FUNCTION" else f"DROP {kind} skill.{name}")


def refuse_to_discard(_tables: Mapping[str, str] | None = None) -> None:
    """Stop a downgrade that would lose anything, unless -x discard_data=true.

    The first call of a run asks for all of its steps, so that one message names every loss. Those
    are listed in losses.py: released revisions pass a list of their own, which is not complete.
    """
    undone = context.config.attributes.pop("undone", None)
    if undone and not is_set("discard_data"):
        execute(losses.refusal(undone))


def _refuse_if_published(tables: list[str]) -> None:
    """A subscriber that lacks a published table, or a column of it, stops applying anything."""
    _send(f"""
        DO $$ DECLARE publications text := (
            SELECT string_agg(DISTINCT quote_ident(pubname), ', ') FROM pg_publication_tables
            WHERE schemaname = 'skill' AND tablename = ANY ({quote(tables)}::name[]));
        BEGIN
            IF publications IS NOT NULL THEN
                RAISE 'this upgrade creates or alters tables in the publication %, '
                    'which would halt its subscribers', publications
                USING ERRCODE = 'FS001', HINT =
                    'Nothing was changed. Run the same upgrade on each subscriber first. Then pass '
                    '-x allow_publication=true to alembic, or --allow-publication to '
                    'forecast-skill. See "Logical replication" in docs/operations.md.';
            END IF;
        END $$""")


def is_set(flag: str) -> bool:
    return context.get_x_argument(as_dictionary=True).get(flag, "").lower() == "true"


def _drop_overloads(name: str) -> str:
    return f"""
        DO $$ BEGIN EXECUTE (
            SELECT 'DROP FUNCTION ' || string_agg(oid::regprocedure::text, ', ') FROM pg_proc
            WHERE pronamespace = 'skill'::regnamespace AND proname = '{name}'
        ); END $$"""


def _table_script(revision: str, name: str) -> str:
    return (MIGRATIONS / "tables" / revision / f"{name}.sql").read_text(encoding="utf-8")

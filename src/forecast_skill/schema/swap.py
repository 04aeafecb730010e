"""From one revision's views and functions to another's, keeping what others built on them.

The steps are SQL functions, in migrations/swap/, which exist only while a swap runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from psycopg.sql import quote

from forecast_skill.schema.revisions import MIGRATIONS
from forecast_skill.schema.scripts import drop_created, execute, objects_at
from forecast_skill.schema.snapshots import files_at, object_name, read_folder

# Whoever deploys, as a superuser perhaps, what is created anew must have the owner that it had.
_ACT_AS_OWNER = """
DO $$ BEGIN
    PERFORM set_config('skill.deploying_role', current_setting('role'), true);
    PERFORM set_config('role', pg_get_userbyid(relowner), true)
    FROM pg_class WHERE oid = 'skill._lock'::regclass;
END $$"""
_ACT_AS_BEFORE = """
DO $$ BEGIN PERFORM set_config('role', current_setting('skill.deploying_role'), true); END $$"""


@contextmanager
def swap(old: str, new: str) -> Iterator[None]:
    """Up or down. Inside the block there are only tables, for the revision to change."""
    steps = read_folder(MIGRATIONS / "swap").values()
    installed = objects_at(old)
    before, after = _names(installed), _names(objects_at(new))
    created = [f"{kind} {name}" for kind, name in installed]

    for script in (_ACT_AS_OWNER, *steps):
        execute(script)
    execute(f"SELECT skill._swap_out({quote(before)}, {quote(after)}, {quote(created)})")
    yield
    for path, script in files_at(new).items():
        if (name := object_name(path)).startswith("_"):
            execute(script)
        else:
            execute(f"SELECT skill._swap_in('{name}', $file$\n{script}$file$)")
    execute(f"SELECT skill._swap_forward({quote(before)})")
    execute(f"SELECT skill._swap_restore_grants({quote(after)})")
    drop_created(list(steps))
    execute(_ACT_AS_BEFORE)


def _names(objects: list[tuple[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for _, name in objects))

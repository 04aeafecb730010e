"""From one revision's views and functions to another's, keeping what others built on them.

The steps are SQL functions, in migrations/swap/, which exist only while a swap runs:

1. Lock our tables and views, all or none, and note their grants and what their owner has altered.
2. Empty our public views and functions and rename them aside, so that others' objects keep hold of
   them, and drop the private ones. Nothing cascades.
3. The revisions change the tables, on which nothing of ours now depends.
4. Install the target's files. A public object goes over its former self where CREATE OR REPLACE
   allows. Otherwise the former one is dropped or, if it is in use, forwards to the new one.
5. Restore what was noted, and write the adapter again.

An upgrade is one swap, however many revisions it applies. A downgrade is one for each revision,
since a revision may ask its own views what the one before it would misread.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from psycopg.sql import quote

from forecast_skill.db.revisions import MIGRATIONS
from forecast_skill.schema import scripts
from forecast_skill.schema.scripts import as_owner, drop_created, execute, objects_at, run
from forecast_skill.schema.snapshots import files_at, object_name, read_folder

_SETTING = re.compile(r"(?m)^(?:SET |[^-\s].*SECURITY |SECURITY |CREATE .* WITH \()(\w+)")
#: The revisions up to this one each install a part of one snapshot, and swap nothing.
_FIRST_RELEASE = "0003"


@contextmanager
def in_one_swap(installed: str | None, target: str) -> Iterator[None]:
    """Around an upgrade's revisions, so that only the target's views and functions are installed.

    The statements that the revisions execute may use those, and so run last.
    """
    if target <= _FIRST_RELEASE:
        yield
        return
    with swap(installed, target), scripts.changing_tables_only() as statements:
        yield
    for statement in statements:
        execute(statement)


@contextmanager
def swap(old: str | None, new: str) -> Iterator[None]:
    """Up or down. Inside the block there are only tables, for the revision to change."""
    if scripts.is_changing_tables_only():
        yield
        return
    steps = read_folder(MIGRATIONS / "swap").values()
    installed, files = (objects_at(old), files_at(old)) if old else ([], {})
    before, after = _names(installed), _names(objects_at(new))
    created = [f"{kind} {name}" for kind, name in installed]
    settings = [
        f"{object_name(path)} {setting.lower()}"
        for path, script in files.items()
        for setting in _SETTING.findall(script)
    ]

    with as_owner():
        for script in steps:
            execute(script)
        arguments = ", ".join(map(quote, (before, after, created, settings)))
        execute(f"SELECT skill._swap_out({arguments})")
        yield
        for path, script in files_at(new).items():
            if (name := object_name(path)).startswith("_"):
                execute(script)
            else:
                execute(f"SELECT skill._swap_in('{name}', $file$\n{script}$file$)")
        execute(f"SELECT skill._swap_forward({quote(before)})")
        execute(f"SELECT skill._swap_restore_grants({quote(after)})")
        execute("SELECT skill._swap_restore_settings()")
        drop_created(list(steps))
    run("write_adapter")


def _names(objects: list[tuple[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for _, name in objects))

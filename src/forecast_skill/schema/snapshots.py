"""The views and functions of each revision: a release's snapshot of sql/, or else sql/ itself."""

import re
from collections.abc import Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from forecast_skill.db.revisions import MIGRATIONS, SQL

SNAPSHOTS = MIGRATIONS / "snapshots"

#: The text of each file by its path without ".sql", each after those that it uses.
Files = Mapping[str, str]

_HEADER = "-- Generated from sql/ at a release, and never edited.\n"
_MARK = "\n-- file: "
_COMMENT_OR_STRING = re.compile(r"--.*|'[^']*'")


@cache
def files_at(revision: str) -> Files:
    """A revision shares the snapshot of the release that it came with."""
    for snapshot in sorted(SNAPSHOTS.glob("*.sql")):
        if snapshot.stem >= revision:
            _, *parts = snapshot.read_text(encoding="utf-8").split(_MARK)
            return dict(part.split("\n", 1) for part in parts)
    return read_folder(SQL)


def as_snapshot(files: Files) -> str:
    return _HEADER + "".join(f"{_MARK}{path}\n{text}" for path, text in files.items())


def read_folder(folder: Path) -> Files:
    """A file is named after its one object, so its mentions of skill.NAME say what comes first."""
    texts = {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(folder.rglob("*.sql"))
    }
    paths = {object_name(path): path for path in texts}

    def used_by(path: str) -> list[str]:
        names = re.findall(r"\bskill\.(\w+)", _COMMENT_OR_STRING.sub("", texts[path]))
        return [paths[name] for name in names if paths.get(name, path) != path]

    order = TopologicalSorter({path: used_by(path) for path in texts}).static_order()
    return {path: texts[path] for path in order}


def object_name(path: str) -> str:
    return path.rpartition("/")[2]

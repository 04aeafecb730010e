"""Other trees of this project: a release's, from git, and scratch copies to edit."""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.support.office import ROOT, spawn

#: The commit of each release, by the revision that it installs.
RELEASES = {"0003": "0efff62", "0004": "42838f0", "0005": "4d9cf50"}
LAST_RELEASED = max(RELEASES)


class Checkout:
    def __init__(self, root):
        self.root = root
        imported = self.python("-c", "import forecast_skill; print(forecast_skill.__file__)").stdout
        assert imported.startswith(str(root))

    @classmethod
    def of_release(cls, revision):
        return cls.of_commit(RELEASES[revision])

    @classmethod
    @cache
    def of_commit(cls, commit):
        root = Path(tempfile.mkdtemp(prefix="forecast-skill-release-"))
        atexit.register(shutil.rmtree, root)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=root, check=True)
        return cls(root)

    @classmethod
    def scratch(cls, root, origin=ROOT):
        for folder in ("src", "sql", "migrations", "tests/support"):
            shutil.copytree(origin / folder, root / folder)
        shutil.copy(origin / "alembic.ini", root)
        return cls(root)

    def python(self, *arguments, **options):
        return spawn(
            "python", *arguments, cwd=self.root, PYTHONPATH=str(self.root / "src"), **options
        )

    def run(self, db, *arguments, expect=0):
        """Its own forecast-skill command."""
        return self.python("-m", "forecast_skill", *arguments, expect=expect, DATABASE_URL=db.url)

    def install(self, db):
        """A step for `server.after`, which so builds each release's database once."""
        self.run(db, "upgrade")

    def edit(self, name, *replacements):
        """Pairs of a text that occurs once in that file, and what takes its place."""
        text = (self.root / name).read_text("utf-8")
        for old, new in replacements:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        (self.root / name).write_text(text, "utf-8")

"""Databases on a test server. An ordinary role owns them, so no test can lean on a superuser."""

import io
import os
import shutil
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
from psycopg.sql import quote

from forecast_skill.demo.cluster import forget_libpq_variables
from forecast_skill.schema.migrate import upgrade
from tests.support.office import Office

OWNER = "owner"
USE_CLASSIC = ("policy", "use", "classic")

# Every migration leaves dead rows in these, which each copy of a template would carry.
_COMPACT_THE_CATALOG = """
    VACUUM (FULL, ANALYZE) pg_attribute, pg_class, pg_depend, pg_description, pg_proc, pg_rewrite,
        pg_type"""


def folder_in_memory():
    """Where databases are copied fastest. None if it is missing or, as in Docker, small."""
    folder = Path("/dev/shm")
    has_room = os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > 4 * 2**30
    return folder if has_room else None


@contextmanager
def visit(url):
    with psycopg.connect(url, autocommit=True) as connection:
        yield Office(connection, url)


def install(db):
    upgrade(db.url)


def install_unbound(db):
    """A first upgrade as far as its last step, the binding, which the next one then takes."""
    script = io.StringIO()
    upgrade(db.url, as_sql=True, output=script)
    revisions, _ = script.getvalue().split("\nSELECT skill.bind(")
    db.execute(f"{revisions} COMMIT")


class Server:
    def __init__(self, cluster):
        forget_libpq_variables()
        self.cluster = cluster
        self._numbers = count()
        self._finished = None
        self._templates = {(): ("template0", Counter())}
        self._superuser = psycopg.connect(cluster.url(), autocommit=True)
        # From 15 on, the default copies page by page through the log, at twice the cost.
        has_strategies = self._superuser.info.server_version >= 150000
        self._strategy = "STRATEGY FILE_COPY" if has_strategies else ""
        self.as_superuser(f"CREATE ROLE {OWNER} LOGIN")

    def as_superuser(self, statement, database=None):
        if database is None:
            self._superuser.execute(statement)
            return
        with psycopg.connect(self.cluster.url(database), autocommit=True) as connection:
            connection.execute(statement)

    def role(self, options=""):
        """The name of a new role that can log in."""
        name = f"role_{next(self._numbers)}"
        self.as_superuser(f"CREATE ROLE {name} LOGIN {options}")
        return name

    def role_with_password(self, password):
        name = self.role(f"PASSWORD {quote(password)}")
        rules = self.cluster.data / "pg_hba.conf"
        rules.write_text(f"local all {name} scram-sha-256\n{rules.read_text()}")
        self.cluster.run("pg_ctl", "reload", "--pgdata", self.cluster.data)
        return name

    def session(self, db, role):
        """The same database, as another role."""
        return visit(self.cluster.url(db.name, role))

    def database(self, *, upgraded=True):
        return self.after(install) if upgraded else self.after()

    @contextmanager
    def after(self, *steps):
        """A fresh database, as those steps leave an empty one. They run once, and it is a copy.

        A step is a function of the database, a tuple of the command's arguments, or SQL.
        """
        with self._copy(steps, "test") as db:
            try:
                yield db
            finally:
                db.connection.close()
                # DROP sleeps for 100 ms if a session has yet to end, so it takes the one before.
                if self._finished:
                    self.as_superuser(f"DROP DATABASE {self._finished} WITH (FORCE)")
                self._finished = db.name

    @contextmanager
    def _copy(self, steps, purpose):
        if steps not in self._templates:
            self._templates[steps] = self._build_template(*steps)
        template, answered = self._templates[steps]
        name = f"{purpose}_{next(self._numbers)}"
        self.as_superuser(
            f"CREATE DATABASE {name} OWNER {OWNER} TEMPLATE {template} {self._strategy}"
        )
        with visit(self.cluster.url(name, OWNER)) as db:
            db.answered.update(answered)
            yield db

    def _build_template(self, *steps):
        with self._copy(steps[:-1], "template") as db:
            match steps[-1]:
                case str(statement):
                    db.execute(statement)
                case tuple(arguments):
                    db.run(*arguments)
                case function:
                    function(db)
        with psycopg.connect(self.cluster.url(db.name), autocommit=True) as connection:
            connection.execute(_COMPACT_THE_CATALOG)
        return db.name, db.answered

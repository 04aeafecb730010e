"""A test's view of one database: write forecasts, run commands, read what came of them."""

import json
import os
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from click.testing import CliRunner
from psycopg.rows import namedtuple_row

from forecast_skill.cli import main
from tests.support.shared_data import read_bytes

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
COLUMNS = "forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at"


def day(number):
    """Noon UTC, that many days into 2020."""
    return datetime(2020, 1, 1, 12, tzinfo=UTC) + timedelta(days=float(number))


def run(*arguments, expect=0, input=None):
    """The command, in this process. Any exception that would be a traceback fails the test."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result


def spawn(program, *arguments, expect=0, cwd=ROOT, **variables):
    """An installed program, in a process of its own."""
    result = subprocess.run(
        [Path(sys.executable).with_name(program), *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT / "src"), **variables},
        capture_output=True,
        text=True,
    )
    assert result.returncode == expect, result.stdout + result.stderr
    return result


class Office:
    def __init__(self, connection, url):
        self.connection = connection
        self.url = url
        self.name = connection.info.dbname
        self.answered = Counter()

    def execute(self, statement, *parameters):
        return self.connection.execute(statement, parameters or None)

    def rows(self, query, *parameters):
        cursor = self.connection.cursor(row_factory=namedtuple_row)
        return cursor.execute(query, parameters or None).fetchall()

    def row(self, query, *parameters):
        (row,) = self.rows(query, *parameters)
        return row

    def value(self, query, *parameters):
        return self.row(query, *parameters)[0]

    def run(self, *arguments, **options):
        return run("--database-url", self.url, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)

    def alembic(self, *arguments, expect=0):
        return spawn("alembic", *arguments, expect=expect, DATABASE_URL=self.url)

    def insert(self, rows):
        """Tuples of COLUMNS."""
        with self.connection.cursor().copy(
            f"COPY forecast_resolution ({COLUMNS}) FROM STDIN"
        ) as copy:
            for row in rows:
                copy.write_row(row)

    def load(self, name):
        """A file of the shared data."""
        self._copy(read_bytes(name))

    def case(self, name, table="forecast_resolution"):
        """A file of tests/cases, copied straight in as an engine would."""
        self._copy((CASES / f"{name}.csv").read_bytes(), table)

    def load_case(self, name):
        self.run("load", CASES / f"{name}.csv")

    def _copy(self, content, table="forecast_resolution"):
        header = content.splitlines()[0].decode()
        with self.connection.cursor().copy(
            f"COPY {table} ({header}) FROM STDIN (FORMAT csv, HEADER)"
        ) as copy:
            copy.write(content)
        self.execute(f"ANALYZE {table}")

    def say(self, forecaster, probability, question="next", made=500):
        """A forecast on an open question."""
        self.forecast(
            forecaster, question, probability, None, status="open", made=made, resolved=None
        )

    def forecast(
        self,
        forecaster,
        question="q",
        probability=0.5,
        outcome=True,
        *,
        status="resolved",
        made=0,
        resolved=1,
        times=1,
    ):
        """One row, made and resolved on those days."""
        dates = [None if number is None else day(number) for number in (made, resolved)]
        self.insert([(forecaster, question, probability, outcome, status, *dates)] * times)

    def answer(self, forecaster, probabilities, outcomes, *, apart=False):
        """The source's next questions. Its k-th is made on day k and resolves that evening.

        They are everyone's, and so need the same outcomes, unless they are `apart`.
        """
        prefix = f"{forecaster} q" if apart else "q"
        if isinstance(probabilities, float):
            probabilities = [probabilities] * len(outcomes)
        first = self.answered[forecaster]
        self.answered[forecaster] += len(outcomes)
        self.insert(
            (
                forecaster,
                f"{prefix}{k:06}",
                float(p),
                bool(outcome),
                "resolved",
                day(k),
                day(k + 0.25),
            )
            for k, (p, outcome) in enumerate(zip(probabilities, outcomes, strict=True), first)
        )

    def ignore_case(self, *columns):
        collation = "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        # conda-forge builds PostgreSQL 14 without ICU, so no collation can ignore case there.
        if self.connection.info.server_version < 150000:
            collation = 'FROM "POSIX"'
        self.execute(f"CREATE COLLATION theirs {collation}")
        for column in columns:
            self.execute(f"ALTER TABLE forecast_resolution ALTER {column} TYPE text COLLATE theirs")

    def policy(self, **changes):
        self.execute("SELECT skill.apply_policy(%s)", json.dumps(changes))

    def leaderboard(self, arguments=""):
        """The live leaderboard, by name."""
        rows = self.rows(f"SELECT * FROM skill.leaderboard_for({arguments})")
        return {row.forecaster: row for row in rows}

    def check(self):
        """Run a check, and return skill.standing by name."""
        self.run("check")
        return {row.forecaster: row for row in self.rows("SELECT * FROM skill.standing")}

    def history(self, forecaster):
        return self.rows("SELECT * FROM skill.standing_history WHERE forecaster = %s", forecaster)

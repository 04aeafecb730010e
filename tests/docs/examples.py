"""The SQL examples of the README and docs/, and the database that they run on.

Each page gets a fresh database, and psql runs its `sql` blocks in order, as the owner. A `text`
block straight after one is its output. The tutorial and the page on agents start from an empty
database, and their `console` blocks run too.
To rewrite the outputs: python -m tests.docs.examples
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from forecast_skill.demo import engine, gold
from forecast_skill.demo.cluster import Cluster
from tests.support.office import ROOT
from tests.support.server import Server, install

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(
    r"^(?P<indent> *)```sql\n(?P<sql>.*?)^(?P=indent)```$(?:\n+```text\n(?P<output>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)
STEP = re.compile(rf"{EXAMPLE.pattern}|^```console\n(?P<console>.*?)^```$", EXAMPLE.flags)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
_BY_THE_CLOCK = re.compile(r" Refreshed .* UTC[.]|^Tried \d+ of .*\n", re.MULTILINE)


def fill(db):
    """The worked example in two topics, one open question and the demo's gold, all checked."""
    engine.write_worked_example(db.connection)
    db.execute("""
        UPDATE forecast_resolution
        SET topic = CASE WHEN question_id <= 'q20' THEN 'energy' ELSE 'metals' END""")
    for name, probability in {"ai_agent": 0.62, "climatology": 0.3, "monte_carlo": 0.15}.items():
        db.insert([(name, "q41", probability, None, "open", "2026-05-05 09:00Z", None)])
    db.execute("SELECT skill.register_source('climatology', 'reference')")
    gold.write(db.connection, gold.forecasts(weeks=120))
    db.run("check")


def psql(server, db, sql):
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--pset=footer=off"]
    result = subprocess.run(
        [server.cluster.programs / "psql", *options, db.url],
        input=sql,
        env={**os.environ, "PGTZ": "UTC"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, f"{sql}\n{result.stderr}"
    return "".join(f"{line.rstrip()}\n" for line in result.stdout.rstrip().splitlines())


def readers_variables(server, db):
    """The environment of someone who follows the manual."""
    return {
        "PATH": f"{Path(sys.executable).parent}:{server.cluster.programs}:{os.defpath}",
        "DATABASE_URL": db.url,
        "ALEMBIC_CONFIG": ROOT / "alembic.ini",
        "PYTHONPATH": ROOT / "src",
    }


def transcript(server, db, command):
    variables = {**readers_variables(server, db), "PYTHONUNBUFFERED": "1"}
    output = subprocess.check_output(
        command, shell=True, cwd=ROOT, env=variables, stderr=subprocess.STDOUT, text=True
    )
    return f"$ {command}\n{_BY_THE_CLOCK.sub('', output)}"


def with_real_output(server, page):
    """Run a page's examples, and return its text with what they printed."""

    def run(example):
        if example["sql"] is None:
            commands = _COMMAND.findall(example["console"])
            shown = "".join(transcript(server, db, command) for command in commands)
            return f"```console\n{shown}```"
        output = psql(server, db, example["sql"])
        if example["output"] is None:
            return example[0]
        return f"{page[example.start() : example.start('output')]}{output}```"

    if not EXAMPLE.search(page):
        return page
    from_scratch = page.startswith(("# Tutorial", "# Which agents"))
    with server.after() if from_scratch else server.after(install, fill) as db:
        return (STEP if from_scratch else EXAMPLE).sub(run, page)


if __name__ == "__main__":
    with Cluster() as cluster:
        server = Server(cluster)
        for path in PAGES:
            path.write_text(with_real_output(server, path.read_text("utf-8")), "utf-8")

"""Wall-clock time of queries and of whole processes."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.support.office import ROOT

RIVALS = Path(__file__).with_name("rivals")
EMPTY_THE_STORE = "TRUNCATE skill._answer_store, skill._fact_store, skill._seen_resolved"
_A_NIGHT = """
    WITH questions AS (SELECT DISTINCT question_id, resolved_at FROM forecast_resolution)
    UPDATE forecast_resolution SET point_probability = point_probability * 0.999
    WHERE question_id IN (
        SELECT question_id FROM questions ORDER BY resolved_at DESC
        LIMIT (SELECT ceil(count(*) / 100.0) FROM questions))"""
# A child's peak memory starts from its parent's, so a bare interpreter stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
# health exits with 1, and no error, to say that a probe has failed.
if done.returncode and (done.stderr or "health" not in sys.argv):
    sys.exit(done.stderr)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def process(db, *arguments):
    """Seconds and peak megabytes of one Python process."""
    figures = subprocess.check_output(
        [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *arguments],
        env={**os.environ, "DATABASE_URL": db.url, "PYTHONPATH": str(ROOT / "src")},
    )
    return tuple(map(float, figures.split()))


def command(db, *arguments):
    return process(db, "-m", "forecast_skill", *arguments)


def first_check(db):
    db.execute(
        f"{EMPTY_THE_STORE}, skill._standing, skill._history, skill._leaderboard, skill._fits"
    )
    return command(db, "check")


def after_a_night(run):
    """Once all is stored, and then a hundredth of the questions has changed."""

    def timed(db):
        db.execute("SELECT skill.refresh()")
        db.execute(_A_NIGHT)
        db.execute("VACUUM ANALYZE")
        return run(db)

    return timed


def with_nothing_stored(run):
    def timed(db):
        db.execute(EMPTY_THE_STORE)
        return run(db)

    return timed


def first_check_under(ensemble):
    def run(db):
        db.policy(ensemble=ensemble)
        return first_check(db)

    return run


def unprobed_check(db):
    probes = db.value("SELECT pg_get_viewdef('skill._probes')").removesuffix(";")
    columns = "position, probe, target, severity, pass, needs, shown_by, advice"
    replace = f"CREATE OR REPLACE VIEW skill._probes ({columns}) AS {probes}"
    db.execute(f"{replace} LIMIT 0")
    try:
        return first_check(db)
    finally:
        db.execute(replace)


def rival(name, *options):
    return lambda db: process(db, RIVALS / f"{name}.py", *options)


def query(text):
    """To take turns with processes."""
    return lambda db: (queries(db, text, repeats=1)[0], 0)


def quantile_leaderboard(db):
    return command(db, "leaderboard", "--quantiles")


def on(db, run):
    """To take turns with those on another database."""
    return lambda _: run(db)


def processes(db, *runners, repeats=3):
    """The median seconds and highest memory of each. They take turns, as queries do."""
    rounds = [[run(db) for run in runners] for _ in range(repeats)]
    return [
        (statistics.median(seconds for seconds, _ in runs), max(memory for _, memory in runs))
        for runs in zip(*rounds, strict=True)
    ]


def queries(db, *texts, repeats=3):
    """The median seconds of each until its last row has arrived, which is what psql times.

    They take turns, so that they share any disturbance.
    """

    def once(text):
        start = time.perf_counter()
        db.connection.execute(text, prepare=False)
        return time.perf_counter() - start

    rounds = [[once(text) for text in texts] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]

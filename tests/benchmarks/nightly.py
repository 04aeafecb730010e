"""What an office waits for each day: its first check, and then all that follows a night."""

from tests.benchmarks import workloads
from tests.benchmarks.figures import compare, judge, show
from tests.benchmarks.stopwatch import (
    after_a_night,
    command,
    first_check,
    queries,
    query,
    rival,
    with_nothing_stored,
)

LIVE = query("SELECT * FROM skill.leaderboard_for()")
STORED_MEGABYTES = """
    SELECT (pg_total_relation_size('skill._answer_store')
        + pg_total_relation_size('skill._seen_resolved')
        + pg_total_relation_size('skill._fact_store')) / 1024.0 ^ 2"""
# Each source forecasts each question so many times, and withdraws each forecast before the next.
GAPS = """
    INSERT INTO forecast_resolution (
        forecaster, question_id, point_probability, outcome, status, forecast_at, withdrawn_at,
        resolved_at)
    SELECT
        'source_' || s, q, random(), mod(q, 3) = 0, 'resolved', at, at + step * 0.7,
        timestamptz '2020-01-01Z' + (q + 31) * interval '1 day'
    FROM generate_series(1, 30) AS q, generate_series(1, 2) AS s, generate_series(1, {0}) AS k,
        LATERAL (SELECT interval '30 days' / {0} AS step) AS even,
        LATERAL (
            SELECT timestamptz '2020-01-01Z' + q * interval '1 day' + (k + s / 3.0) * step AS at
        ) AS made"""


def running(*arguments):
    return lambda db: command(db, *arguments)


def refitting_check(db):
    db.execute("TRUNCATE skill._fits")
    return command(db, "check")


def _a_day(db, **rivals):
    """The seconds of each of those rivals, and of the first check, a night's, and the board."""
    first = {"live board, nothing stored": with_nothing_stored(LIVE), "first check": first_check}
    *theirs, _, checked = compare(db, rivals | first)
    print(f"  {'the stored answers':50}{db.value(STORED_MEGABYTES):9.0f} MB")
    later = {
        "a night's check": running("check"),
        "live board": LIVE,
        "a night's check that fits anew": refitting_check,
    }
    night, board, _ = compare(db, {name: after_a_night(run) for name, run in later.items()})
    return [seconds for seconds, _ in (*theirs, checked, night, board)]


def _beside_duckdb(db, **others):
    duckdb = {name: rival(name) for name in ("duckdb_average", "duckdb_check")}
    average, checked, *rest, first, night, board = _a_day(db, **duckdb, **others)
    judge("duckdb_average / live board", average / board, least=2)
    judge("duckdb_check / a night's check", checked / night, least=1)
    after_a_night(LIVE)(db)
    readers = ["leaderboard", "explain source_3", "health"]
    compare(db, {name: running(*name.split()) for name in readers})
    return *rest, first, night


def main(server):
    """1,000 sources x 1,000 questions"""
    with workloads.questions(server, 1000, 1000) as db:
        windows = {name: rival(name) for name in ("duckdb_windows", "pandas_scipy")}
        _, pandas, first, _ = _beside_duckdb(db, **windows)
    judge("pandas_scipy / first check", pandas / first, least=1)


def updates(server):
    """20 sources x 1,000 questions x 50 updates, and x 500"""
    with workloads.updated(server, 20, 50) as db:
        _, usual = _beside_duckdb(db)
    with workloads.updated(server, 20, 500) as db:
        compare(db, {"first check, x 500": first_check}, repeats=1)
        ((large, megabytes),) = compare(db, {"a night's": after_a_night(running("check"))})
    judge("growth of a night's check", large / usual, most=10)
    judge("megabytes", megabytes, most=600)


def tournament(server):
    """5,000 sources with 25 to 200 questions"""
    with workloads.tournament(server) as db:
        pandas, _, night, _ = _a_day(db, pandas_scipy=rival("pandas_scipy"))
    judge("pandas_scipy / a night's check", pandas / night, least=5)


def long(server):
    """5 sources x 200,000 questions"""
    with workloads.questions(server, 5, 200_000) as db:
        # A question every eight hours would run far into the future.
        db.execute("""
            UPDATE forecast_resolution SET
                forecast_at = forecast_at - interval '70000 days',
                resolved_at = resolved_at - interval '70000 days'""")
        db.execute("VACUUM (FULL, ANALYZE) forecast_resolution")
        _beside_duckdb(db)


def office(server):
    """20 sources x 500 questions"""
    with workloads.questions(server, 20, 500) as db:
        _beside_duckdb(db)


def gaps(server):
    """Two sources x 30 questions x 300 and 3,000 forecasts, each withdrawn before the next"""
    readings = ["compare('source_1', 'source_2')", "leaderboard_for(against => 'source_1')"]
    times = []
    for forecasts in (300, 3000):
        with server.database() as db:
            db.execute(f"{GAPS.format(forecasts)}; ANALYZE")
            times.append(queries(db, *(f"SELECT * FROM skill.{each}" for each in readings)))
    for reading, few, many in zip(readings, *times, strict=True):
        show(reading, many)
        judge("growth", many / few, most=12)

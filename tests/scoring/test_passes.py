"""How much work the server does, by its own counters."""

import pytest

from tests.support import choices
from tests.support.choices import Pick
from tests.support.processes import wait_until
from tests.support.readings import queries
from tests.support.server import visit

OFFICE = """
    INSERT INTO forecast_resolution (
        forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at)
    SELECT
        'source ' || s, 'q' || q, 0.1 + 0.5 * (q %% 3 = 0)::int + 0.3 * abs(sin(q * s + k)),
        q %% 3 = 0, 'resolved', asked + k * interval '1 hour', asked + interval '5 days'
    FROM generate_series(1, 400) AS q, generate_series(1, 6) AS s, generate_series(1, %s) AS k,
        LATERAL (SELECT timestamptz '2020-01-01Z' + q * interval '6 hours' AS asked) AS t"""
UNTIDY = """
    UPDATE forecast_resolution SET point_probability = NULL WHERE id % 50 = 0;
    UPDATE forecast_resolution SET forecast_at = date_trunc('day', forecast_at) WHERE id % 7 < 2;
    UPDATE forecast_resolution SET status = 'open', outcome = NULL, resolved_at = NULL
    WHERE question_id LIKE 'q39_';
    DELETE FROM forecast_resolution WHERE forecaster = 'source 1' AND forecast_at > '2020-03-01Z'"""
READ = """
    SELECT seq_tup_read + coalesce(idx_tup_fetch, 0), seq_scan FROM pg_stat_user_tables
    WHERE relname = %s"""
ALONE = """
    SELECT count(*) = 1 FROM pg_stat_activity
    WHERE datname = current_database() AND usename = user"""


def rows_read(db):
    """A session reports as it ends. Once a later one's report has come, so have all before it."""
    wait_until(lambda: db.value(ALONE))
    marks = db.row(READ, "marker").seq_scan
    with visit(db.url) as later:
        later.execute("TABLE marker")
    wait_until(lambda: db.row(READ, "marker").seq_scan > marks)
    return db.value(READ, "forecast_resolution")


@pytest.mark.parametrize("preset", ["classic", "recommended"])
@pytest.mark.parametrize("shape", ["tidy", "untidy", "choices"])
def test_a_check_and_health_each_read_the_host_at_most_twelve_times_over(db, shape, preset):
    with visit(db.url) as engine:
        engine.execute(OFFICE, 3 if shape == "untidy" else 1)
        if shape == "untidy":
            engine.execute(UNTIDY)
        if shape == "choices":
            choices.as_two_options(engine)
        engine.execute("CREATE TABLE marker (); ANALYZE")
        rows = engine.value("SELECT count(*) FROM forecast_resolution")
    db.run("policy", "use", preset)

    before = rows_read(db)
    for command, status in [("check", 0), ("health", 1)]:
        db.run(command, expect=status)
        after = rows_read(db)
        assert 2 <= (after - before) / rows <= 12, command
        before = after


def test_after_a_night_the_live_board_reads_the_host_once_and_then_what_changed(db):
    with visit(db.url) as engine:
        engine.execute(OFFICE, 3)
        engine.execute("SELECT skill.refresh(); CREATE TABLE marker (); ANALYZE")
        engine.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE id <= 72")
    before = rows_read(db)
    with visit(db.url) as analyst:
        assert len(analyst.leaderboard()) == 6
    assert 1 <= (rows_read(db) - before) / (400 * 6 * 3) <= 1.1


def busiest_step(db, query):
    """The most rows that a step of the plan has looked at, in all of its loops."""

    def work(step):
        looked_at = step["Actual Rows"] + sum(n for key, n in step.items() if "Removed" in key)
        return max([looked_at * step["Actual Loops"], *map(work, step.get("Plans", []))])

    return work(db.value(f"EXPLAIN (ANALYZE, FORMAT json) SELECT * FROM {query}")[0]["Plan"])


@pytest.mark.slow
@pytest.mark.parametrize("statistics", ["none", "of one question", "of resolved rows", "fresh"])
def test_no_view_loops_over_a_season_of_open_matches(db, statistics):
    db.execute("ALTER TABLE forecast_resolution SET (autovacuum_enabled = off)")
    names, said = ["good", "bad", *"abcdefgh"], {"home": 0.5, "draw": 0.3, "away": 0.2}
    if statistics == "of resolved rows":
        db.execute(OFFICE, 1)
        db.execute("ANALYZE; DELETE FROM forecast_resolution")
    choices.write(db, *(Pick(name, "match 0", said) for name in names))
    if statistics == "of one question":
        db.execute("ANALYZE")
    choices.write(db, *(Pick(name, f"match {k}", said) for k in range(1, 380) for name in names))
    if statistics == "fresh":
        db.execute("ANALYZE")

    db.check()
    assert db.value("SELECT skill.publish()") == 380
    for query in queries(db):
        assert busiest_step(db, query) <= 12 * 380 * 10 * 3, query

"""A migration beside those who use the schema: nobody deadlocks, and nobody wakes to half of it."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from forecast_skill.db.revisions import known_revisions
from tests.support import engine
from tests.support.processes import finish, schema_dump, started, wait_until, waiting
from tests.support.readings import fill, queries, readings
from tests.support.server import install, visit

pytestmark = pytest.mark.slow

REVISION = "SELECT version_num FROM skill.alembic_version"
BLOCKED = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'"""
# The last thing that an upgrade does is to lock the host for this column's default.
PAUSE = "ALTER TABLE forecast_resolution ALTER forecaster DROP DEFAULT"


@pytest.fixture(params=["0003", "0004"])
def behind(request, server):
    with server.after(install, fill, ("downgrade", request.param, "--discard-data")) as db:
        db.execute("CREATE VIEW dashboard AS SELECT * FROM skill.leaderboard_for()")
        yield db


def ask(db, query):
    with visit(db.url) as session:
        return session.rows(query)


def test_a_dashboard_is_answered_throughout(behind):
    with (
        engine.traffic(behind, "TABLE dashboard", patience="0"),
        engine.traffic(behind, "SELECT * FROM skill.calibration('good')", patience="0"),
    ):
        behind.run("upgrade")
    assert behind.value("SELECT forecaster FROM dashboard WHERE rank = 1") == "good"


def test_whoever_calls_during_an_upgrade_gets_the_new_answer(behind):
    calls = [
        "SELECT forecaster, n, round(skill::numeric, 9) FROM dashboard",
        "SELECT count(*) FROM skill.best_and_worst('good')",
        "SELECT skill.refresh()",
    ]
    before = [behind.rows(call) for call in calls]
    behind.execute(PAUSE)
    with (
        ThreadPoolExecutor(len(calls)) as callers,
        engine.long_transaction(behind) as host,
        started(behind, "upgrade", "--bind=timezone=UTC") as upgrade,
    ):
        waiting(behind, "skill.bind")
        answers = [callers.submit(ask, behind, call) for call in calls]
        with started(behind, "check", "--quiet") as check:
            wait_until(lambda: behind.value(BLOCKED) >= len(calls) + 2)
            host.rollback()
            finish(upgrade)
            finish(check)
    assert [answer.result() for answer in answers] == before


def test_a_refresh_that_queues_behind_a_waiting_upgrade_goes_first(behind):
    with (
        ThreadPoolExecutor(1) as caller,
        engine.long_transaction(behind, "LOCK skill._lock IN EXCLUSIVE MODE") as check,
        started(behind, "upgrade") as upgrade,
    ):
        waiting(behind)
        refreshed = caller.submit(ask, behind, "SELECT skill.refresh()")
        wait_until(lambda: behind.value(BLOCKED) == 2)
        check.commit()
        finish(upgrade)
    assert refreshed.result() == [(2,)]
    assert behind.value(REVISION) == known_revisions()[-1]


@pytest.mark.parametrize("target", ["0004", "base"])
def test_a_command_that_queues_behind_a_migration_names_the_revision(db, target):
    with (
        engine.long_transaction(db, "LOCK skill._lock IN EXCLUSIVE MODE") as running,
        started(db, "downgrade", target) as downgrade,
    ):
        waiting(db)
        with started(db, "check") as check:
            waiting(db, count=2)
            running.commit()
            finish(downgrade)
            said = finish(check, expect=1)
    assert said.endswith("Run: forecast-skill upgrade\n")
    assert "Traceback" not in said


def test_after_a_killed_upgrade_all_works_and_the_next_one_leaves_no_trace(server, behind):
    asked = dict.fromkeys(set(queries(behind)) - {"skill.alembic_version"}, "*")
    before, dump = readings(behind, asked), schema_dump(server, behind)
    revision, analyst = behind.value(REVISION), server.role()
    with (
        engine.long_transaction(behind, "LOCK skill._lock IN EXCLUSIVE MODE"),
        started(behind, "upgrade") as upgrade,
    ):
        waiting(behind)
        upgrade.send_signal(signal.SIGKILL)
    assert schema_dump(server, behind) != dump
    assert readings(behind, asked) == before
    assert not behind.value(
        "SELECT bool_or(has_function_privilege(%s, oid, 'EXECUTE')) FROM pg_proc "
        "WHERE proname = 'refresh'",
        analyst,
    )
    behind.run("upgrade", revision)
    assert schema_dump(server, behind) == dump

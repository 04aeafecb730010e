"""Through a pooler, on a standby, and from a backup."""

import psycopg
import pytest

from tests.support.office import run
from tests.support.processes import client, schema_dump
from tests.support.readings import fill, readings
from tests.support.records import BAD, record
from tests.support.server import OWNER, install, visit
from tests.support.topology import Standby, pooler

pytestmark = pytest.mark.slow

SESSION_STATE = """
    SELECT pg_backend_pid(),
        (SELECT array_agg(name || setting ORDER BY name) FROM pg_settings WHERE source = 'session'
            AND name !~ '^(application_name|client_encoding|transaction_)'),
        (SELECT count(*) FROM pg_prepared_statements),
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')"""


def test_crons_commands_work_through_pgbouncer_and_leave_nothing_in_the_session(server, db):
    fill(db)
    db.answer("good", *record(BAD, 100))
    role = server.role()
    db.run("grant", role, "--as", "cron")
    with (
        pooler(server.cluster, db.name, role) as url,
        psycopg.connect(url, autocommit=True) as neighbour,
    ):
        before = neighbour.execute(SESSION_STATE).fetchone()
        for command in ("refresh", "publish", "check", "check"):
            run(command, "--database-url", url)
        assert "empty_ensemble" in run("health", "--database-url", url, expect=2).stdout
        assert neighbour.execute(SESSION_STATE).fetchone() == before
    assert [change.to_standing for change in db.history("good")] == ["promoted", "retired"]


def test_an_analyst_can_ask_a_hot_standby_anything(small_server):
    role = small_server.role()
    with (
        small_server.after(install, fill, ("grant", role, "--as=analyst")) as db,
        Standby(small_server.cluster) as standby,
        visit(standby.url(db.name, role)) as analyst,
    ):
        assert analyst.value("SELECT pg_is_in_recovery()")
        assert readings(analyst) == readings(db)
        for command in (["status"], ["leaderboard"], ["check", "--dry-run"], ["policy", "show"]):
            assert analyst.run(*command).stdout == db.run(*command).stdout
        with visit(standby.url(db.name, OWNER)) as owner:
            assert "needs the primary" in owner.run("check", expect=1).stderr


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_dump_and_restore_keep_everything(server, db, bare, tmp_path, jobs):
    db.policy(window_size=40)
    fill(db)
    db.run("source", "pin", "bad", "--reason", "an incumbent")
    role = server.role()
    db.run("grant", role, "--as", "cron")

    dump = tmp_path / "dump"
    client(server, "pg_dump", "--format=directory", f"--jobs={jobs}", f"--file={dump}", db.url)
    client(server, "pg_restore", "--exit-on-error", f"--jobs={jobs}", f"--dbname={bare.url}", dump)

    # PostgreSQL prints some views differently after reading its own print of them back in.
    for options in (["--section=post-data"], ["--exclude-schema=skill"]):
        assert schema_dump(server, bare, *options) == schema_dump(server, db, *options)
    with server.session(bare, role) as cron:
        assert readings(cron) == readings(db)
        assert cron.run("check", "--quiet").stdout == ""
    assert bare.run("status").stderr == ""

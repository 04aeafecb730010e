"""Deploys beside the host's traffic, beside each other, and cut short."""

import signal
import time
from contextlib import ExitStack

import pytest

from forecast_skill.db.revisions import known_revisions
from tests.support import engine
from tests.support.processes import finish, schema_dump, started, wait_until, waiting
from tests.support.server import install

pytestmark = pytest.mark.slow

TAKE_A_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1"


@pytest.fixture
def host(bare):
    bare.execute(engine.TABLE)
    return bare


@pytest.fixture(scope="module")
def undisturbed(server):
    """The schema after an upgrade that nothing got in the way of."""
    with server.after(engine.TABLE, install) as db:
        return schema_dump(server, db)


def blockers(db, process):
    return db.value("SELECT pg_blocking_pids(%s)", process)


def test_behind_a_long_transaction_it_gives_up_and_the_host_goes_on(server, host):
    before = schema_dump(server, host)
    with (
        engine.long_transaction(host) as blocker,
        engine.traffic(host) as writer,
        started(host, "upgrade") as upgrade,
    ):
        wait_until(lambda: blockers(host, writer))
        message = finish(upgrade, expect=1)
        assert str(blocker.info.backend_pid) in message.partition("keeps using it")[2]
    assert "attempt 6 of 6" in message
    assert schema_dump(server, host) == before


def test_it_gets_through_once_the_long_transaction_ends(server, host, undisturbed):
    with engine.long_transaction(host) as blocker, started(host, "upgrade") as upgrade:
        assert "is busy" in upgrade.stdout.readline()
        blocker.rollback()
        finish(upgrade)
    assert schema_dump(server, host) == undisturbed


def test_waits_for_many_partitions_do_not_add_up(unbound):
    unbound.execute(
        f"CREATE TABLE forecast_resolution ({engine.COLUMNS}) PARTITION BY LIST (status)"
    )
    parts = ["open", *"abcdefg"]
    for name in parts:
        unbound.execute(
            f"CREATE TABLE {name} PARTITION OF forecast_resolution FOR VALUES IN ('{name}')"
        )
    with ExitStack() as stack:
        readers = [
            stack.enter_context(engine.long_transaction(unbound, f"TABLE {name}")) for name in parts
        ]
        stack.enter_context(engine.traffic(unbound))
        upgrade = stack.enter_context(started(unbound, "upgrade"))
        waiting(unbound)
        # Each is gone within the limit of one wait. Together they outlast the host's patience.
        for reader in readers:
            time.sleep(0.35)
            reader.rollback()
        assert "is busy" in finish(upgrade)


def test_a_deploy_that_freezes_with_the_lock_loses_it(server, host, undisturbed):
    with (
        engine.long_transaction(host) as blocker,
        engine.traffic(host) as writer,
        started(host, "upgrade") as upgrade,
    ):
        (backend,) = waiting(host, "skill.bind")
        upgrade.send_signal(signal.SIGSTOP)
        blocker.rollback()
        wait_until(lambda: blockers(host, writer) == [backend])
        wait_until(lambda: not host.rows("SELECT 1 FROM pg_stat_activity WHERE pid = %s", backend))
    host.run("upgrade")
    assert schema_dump(server, host) == undisturbed


def test_a_downgrade_waits_for_an_analyst_without_holding_the_host(db):
    with (
        engine.long_transaction(db, "TABLE skill.leaderboard") as analyst,
        started(db, "downgrade") as downgrade,
    ):
        waiting(db)
        db.execute(f"SET lock_timeout = '100ms'; {engine.WRITE}")
        analyst.rollback()
        finish(downgrade)


@pytest.mark.parametrize("table", [engine.TABLE, engine.PARTITIONED_TABLE], ids=["plain", "parts"])
def test_three_upgrades_at_once_all_succeed(bare, table):
    bare.execute(table)
    turn = "SELECT pg_advisory_xact_lock(hashtext('forecast-skill'), 0)"
    with ExitStack() as stack:
        gate = stack.enter_context(engine.long_transaction(bare, turn))
        upgrades = [stack.enter_context(started(bare, "upgrade")) for _ in range(3)]
        waiting(bare, count=3)
        gate.rollback()
        output = "".join(map(finish, upgrades))
    assert output.count("Applied") == len(known_revisions())
    assert "Warning" not in output
    assert bare.rows("SELECT * FROM skill._index_statements()") == []


@pytest.mark.parametrize("victim", ["client", "server"])
@pytest.mark.parametrize(
    ("obstacle", "statement"),
    [
        ("CREATE SCHEMA skill", "CREATE SCHEMA"),
        (engine.WRITE, "skill.bind"),
        (TAKE_A_SNAPSHOT, "CREATE INDEX CONCURRENTLY"),
    ],
    ids=["at the start", "before the commit", "in the index build"],
)
def test_a_killed_upgrade_succeeds_when_run_again(
    server, host, undisturbed, obstacle, statement, victim
):
    with engine.long_transaction(host, obstacle), started(host, "upgrade") as upgrade:
        (backend,) = waiting(host, statement)
        if victim == "server":
            host.execute("SELECT pg_terminate_backend(%s)", backend)
            assert "Traceback" not in finish(upgrade, expect=1)
    assert "Warning" not in host.run("upgrade").stderr
    assert schema_dump(server, host) == undisturbed


def test_an_index_that_has_to_wait_is_put_off_and_then_repaired(server, host, undisturbed):
    invalid = "SELECT count(*) FROM pg_index WHERE NOT indisvalid"
    with engine.long_transaction(host, TAKE_A_SNAPSHOT), engine.traffic(host):
        assert "Warning: an index" in host.run("upgrade", "--index-wait", 3).stderr
    assert host.value(invalid) == 1
    assert "indexes are behind" in host.run("status").stderr

    host.run("upgrade")
    assert host.value(invalid) == 0
    assert host.run("status").stderr == ""
    assert schema_dump(server, host) == undisturbed

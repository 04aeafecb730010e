"""Offline scripts, and going down and up again."""

import pytest

from forecast_skill.db.revisions import known_revisions
from tests.support import engine
from tests.support.office import spawn
from tests.support.processes import psql, schema_dump
from tests.support.server import install

pytestmark = pytest.mark.slow

ODD_NAME = "Q :id 100%"
HOSTS = {
    "no table": ("SELECT", []),
    "partitioned": (engine.PARTITIONED_TABLE, []),
    "bound": (
        f'{engine.TABLE}; ALTER TABLE forecast_resolution ADD "{ODD_NAME}" bigint UNIQUE',
        [f"-xbind.question={ODD_NAME}"],
    ),
}


@pytest.mark.parametrize("host", HOSTS)
def test_the_offline_script_builds_the_same_schema(server, bare, host):
    table, binding = HOSTS[host]
    bare.execute(table)
    bare.alembic(*binding, "upgrade", "head")
    with server.database(upgraded=False) as offline:
        offline.execute(table)
        psql(server, offline, spawn("alembic", *binding, "upgrade", "head", "--sql").stdout)
        assert schema_dump(server, offline) == schema_dump(server, bare)
        assert offline.json("status") == bare.json("status")


@pytest.mark.parametrize("revision", ["base", *known_revisions()[:-1]])
def test_up_down_up_gives_the_same_schema(server, revision):
    with server.after(engine.PARTITIONED_TABLE, install) as db:
        before = schema_dump(server, db)
        db.run("downgrade", revision)
        assert schema_dump(server, db) != before
        db.run("upgrade")
        assert schema_dump(server, db) == before


@pytest.mark.parametrize("offline", [False, True], ids=["online", "offline"])
def test_a_downgrade_leaves_the_table_its_names_and_its_default(server, db, offline):
    role = server.role()
    db.run("grant", role, "--as", "cron")
    server.as_superuser(f"GRANT owner TO {role}")
    db.forecast("a")
    if offline:
        psql(server, db, spawn("alembic", "downgrade", "head:base", "--sql").stdout)
    else:
        db.run("downgrade")

    db.execute(f"SET skill.forecaster = 'b'; {engine.WRITE}")
    assert db.rows("SELECT forecaster FROM forecast_resolution ORDER BY id") == [("a",), ("b",)]
    left = schema_dump(server, db)
    assert [word for word in ("VIEW", "FUNCTION", "forecast_skill_", role) if word in left] == []
    assert (
        db.value("SELECT tablename FROM pg_tables WHERE schemaname = 'skill'") == "alembic_version"
    )


@pytest.mark.parametrize(
    ("statement", "contents"),
    [
        ("SELECT skill.retire_source('a', 'why not')", "the history of standings"),
        (
            "INSERT INTO skill.series_forecast VALUES ('a', 'gold', 1, now(), now(), 1, 1)",
            "the series forecasts",
        ),
    ],
    ids=["history", "series"],
)
def test_a_downgrade_discards_data_only_when_told_to(server, db, statement, contents):
    db.forecast("a")
    db.execute(statement)
    before = schema_dump(server, db)
    message = db.run("downgrade", expect=1).stderr
    assert f"would discard {contents}" in message
    assert "-x discard_data=true" in message
    assert schema_dump(server, db) == before

    db.alembic("-x", "discard_data=true", "downgrade", "base")
    assert db.value("SELECT to_regclass('skill.standing')") is None
    assert db.value("SELECT forecaster FROM forecast_resolution") == "a"


def test_a_downgrade_does_not_take_someone_elses_view_with_it(server, db):
    db.execute("CREATE VIEW dashboard AS TABLE skill.leaderboard")
    before = schema_dump(server, db)
    message = db.run("downgrade", expect=1).stderr
    assert "view dashboard depends" in message
    assert "CASCADE" not in message
    assert schema_dump(server, db) == before

"""Saying which column is which, and being told what is wrong or missing."""

import pytest

from tests.support import engine

OTHER_NAMES = """
    CREATE TABLE forecast_resolution (
        qid text, point_probability float8, outcome boolean, status text, created_at timestamptz,
        forecaster text);
    INSERT INTO forecast_resolution VALUES
        ('q', 0.2, true, 'resolved', '2020-01-02Z', 'a'),
        ('q', 0.9, true, 'resolved', '2020-01-01Z', 'a'),
        ('r', 0.6, true, 'settled', '2020-01-01Z', 'a')"""


def binding(db):
    return {row["role"]: row for row in db.json("status")}


def probabilities(db):
    return db.value("SELECT array_agg(probability ORDER BY probability) FROM skill.scored")


def test_status_names_each_gap_and_its_candidates_but_binds_none(unbound):
    unbound.execute(OTHER_NAMES)
    unbound.run("upgrade")
    roles = binding(unbound)
    assert (roles["question"]["bound_to"], roles["question"]["candidates"]) == (None, "qid")
    assert roles["forecast_at"]["candidates"] == "created_at"
    assert "no head-to-head" in roles["question"]["switched_off"]
    assert roles["outcome"]["switched_off"] is None
    assert "bind question=qid" in unbound.run("check", expect=1).stderr
    unbound.run("bind", "question=")
    assert "bind question" in unbound.run("check").stderr


def test_each_binding_changes_what_counts_and_outlasts_the_next(unbound):
    unbound.execute(OTHER_NAMES)
    unbound.run("upgrade")
    unbound.policy(forecast="latest")
    assert probabilities(unbound) == [0.2, 0.9]
    assert "created_at" in unbound.run("bind", "question=qid", "forecast_at=created_at").stdout
    assert probabilities(unbound) == [0.2]
    unbound.run("bind", "resolved=resolved,settled")
    unbound.run("upgrade")
    assert probabilities(unbound) == [0.2, 0.6]
    unbound.run("bind", "question=")
    assert probabilities(unbound) == [0.2, 0.6, 0.9]


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        ("question=qid", ['no column "qid"', "question_id text, topic text"]),
        ("forecast_at=topic", ["is text", "needs a time type", "resolved_at timestamp with"]),
        ("probability=", ["role probability", "point_probability double precision"]),
        ("colour=topic", ['no role "colour"', "probability, outcome, status"]),
        ("table=nowhere", ["no table nowhere", "public.forecast_resolution"]),
        ("table=skill.scored", ["is in schema skill"]),
        ("timezone=+02", ['no time zone "+02"']),
        ("resolved=open", ["none that is also open"]),
    ],
)
def test_a_wrong_binding_is_refused_with_what_exists(db, pair, words):
    before = binding(db)
    for arguments in (["bind", pair], ["upgrade", "--bind", pair]):
        message = db.run(*arguments, expect=1).stderr
        assert [word for word in words if word not in message] == []
    assert binding(db) == before


def test_a_missing_required_column_stops_the_upgrade_and_says_what_to_bind(bare):
    bare.execute("CREATE TABLE forecast_resolution (p real, outcome boolean, status text)")
    message = bare.alembic("upgrade", "head", expect=1).stderr
    assert "(it has: p real, outcome boolean, status text)" in message
    assert "alembic -x bind.probability=COLUMN upgrade head" in message
    assert bare.value("SELECT to_regnamespace('skill')") is None


def test_a_status_that_the_enum_lacks_is_refused(unbound):
    unbound.execute("""
        CREATE TYPE state AS ENUM ('OPEN', 'DONE');
        CREATE TABLE forecast_resolution (point_probability real, outcome int, status state)""")
    assert "can only hold OPEN, DONE" in unbound.run("upgrade", expect=1).stderr


def test_a_table_off_the_search_path_is_named_and_not_duplicated(unbound):
    unbound.execute(f"CREATE SCHEMA app; SET search_path = app; {engine.TABLE}")
    assert "bind.table=app.forecast_resolution" in unbound.run("upgrade", expect=1).stderr
    assert unbound.value("SELECT to_regclass('public.forecast_resolution')") is None


@pytest.mark.parametrize(
    ("rename", "pair"),
    [("point_probability TO p", "probability=p"), ("TO forecasts", "table=forecasts")],
)
def test_a_rename_by_the_host_is_explained_and_can_be_bound(db, rename, pair):
    db.forecast("a", probability=0.4)
    db.execute(f"ALTER TABLE forecast_resolution RENAME {rename}")
    for command in ("status", "check"):
        assert "the binding no longer fits" in db.run(command, expect=1).stderr
    db.run("bind", pair)
    assert probabilities(db) == [0.4]


def test_our_own_tables_cannot_be_the_host(db):
    pairs = ["table=skill._standing", "probability=skill", "outcome=final", "status=standing"]
    assert "one of our own" in db.run("bind", *pairs, expect=1).stderr

"""The roles event and withdrawn_at, and the setting other, through upgrades and downgrades."""

import pytest

pytestmark = pytest.mark.slow

ROLES = "SELECT role, bound_to FROM skill.binding WHERE role IN ('event', 'withdrawn_at', 'other')"
TABLE = """
    CREATE TABLE forecast_resolution (
        id serial PRIMARY KEY, point_probability float8, outcome boolean, {})"""


def test_an_upgrade_names_the_columns_and_binds_neither(bare):
    bare.execute(TABLE.format("question_id text, event text, withdrawn_at date"))
    bare.run("upgrade", "0004")
    told = bare.run("upgrade").stderr
    assert "bind event=event" in told
    assert "bind withdrawn_at=withdrawn_at" in told
    bare.run("bind")
    assert dict(bare.rows(ROLES)) == {"event": None, "withdrawn_at": None, "other": "other"}


@pytest.mark.parametrize("changes", [[], ["event=topic", "withdrawn_at=", "other=field"]])
def test_going_down_and_up_again_keeps_them(db, changes):
    db.run("bind", *changes)
    before = db.rows(ROLES)
    assert before[0] == ("event", "topic" if changes else "event")
    db.run("downgrade", "0004")
    db.forecast("owl")
    assert db.value("SELECT count(*) FROM skill.scored") == 1
    db.run("upgrade")
    assert db.rows(ROLES) == before


def test_a_column_that_went_after_a_downgrade_is_unbound(db):
    db.run("downgrade", "0004")
    db.execute("ALTER TABLE forecast_resolution DROP event")
    db.run("upgrade")
    assert db.rows(ROLES)[:2] == [("event", None), ("withdrawn_at", "withdrawn_at")]
    db.run("check")


def test_columns_of_those_names_and_other_types_do_not_stop_an_install(unbound):
    unbound.execute(TABLE.format("event jsonb, withdrawn_at boolean"))
    unbound.run("upgrade")
    assert dict(unbound.rows(ROLES)) == {"event": None, "withdrawn_at": None, "other": "other"}


def test_a_column_named_event_may_still_be_the_question(unbound):
    unbound.execute(TABLE.format("event text"))
    assert "bind question=event" in unbound.run("upgrade").stderr

"""The law "stored": emptying the stored answers changes no result."""

from contextlib import ExitStack

import pytest
from psycopg.errors import SerializationFailure

import forecast_skill
from tests.laws.comparing import assert_alike, everything
from tests.laws.offices import UntidyOffice
from tests.support import engine
from tests.support.processes import finish, started, waiting
from tests.support.server import visit

EMPTY = "TRUNCATE skill._answer_store, skill._fact_store"
STORED = "SELECT count(*) FROM skill._answer_store"
ANSWERS = "SELECT count(*) FROM skill._answers()"
# A check has stored its answers by the time that it needs this table.
BLOCK_THE_WRITE = "LOCK TABLE skill._history IN SHARE MODE"
#: These show any answer that is out of date.
TELLING = ["skill.scored", "skill.coverage", "skill.log_scores"]

_SOME = "mod(abs(hashtext(id::text || {salt})), 40) = 0"
_SOME_QUESTIONS = "mod(abs(hashtext(question_id || {salt})), 6) = 0"
_CELLS = {
    "point_probability": "1 - point_probability",
    "forecaster": "'sharp'",
    "question_id": "NULL",
    "option": "'other'",
    "status": "'annulled'",
    "forecast_at": "forecast_at + interval '30 hours'",
    "withdrawn_at": "forecast_at + interval '5 hours'",
    "id": "-id",
}
_FACTS = {
    "outcome": "NOT outcome",
    "status": "'open'",
    "topic": "'another'",
    "event": "'another'",
    "opened_at": "opened_at - interval '2 days'",
    "closes_at": "closes_at + interval '99 years'",
    "resolved_at": "resolved_at - interval '30 hours'",
    "question_weight": "3",
}
_UPDATE = "UPDATE forecast_resolution SET"
CHANGES = [
    *(f"{_UPDATE} {column} = {new} WHERE {_SOME}" for column, new in _CELLS.items()),
    *(f"{_UPDATE} {column} = {new} WHERE {_SOME_QUESTIONS}" for column, new in _FACTS.items()),
    f"DELETE FROM forecast_resolution WHERE {_SOME}",
    f"DELETE FROM forecast_resolution WHERE {_SOME_QUESTIONS}",
    f"""INSERT INTO forecast_resolution (
            forecaster, question_id, option, point_probability, outcome, status, forecast_at)
        SELECT 'new', question_id, option, point_probability, outcome, status, forecast_at
        FROM forecast_resolution WHERE forecaster = 'first' AND {_SOME_QUESTIONS}""",
    # Two sources swap their forecasts.
    f"""{_UPDATE} forecaster = CASE forecaster WHEN 'fair' THEN 'wild' ELSE 'fair' END
        WHERE forecaster IN ('fair', 'wild') AND {_SOME_QUESTIONS}""",
    # Its rows on the other questions, which have not changed, are then taken for percentages.
    f"{_UPDATE} point_probability = 50 WHERE forecaster = 'wild' AND NOT {_SOME_QUESTIONS}",
    *(
        f"SELECT skill.bind(jsonb_build_object('{role}', '{value}'))"
        for role, value in [
            *(("closes_at", ""), ("opened_at", "forecast_at"), ("row_key", "")),
            *(("other", "away"), ("timezone", "Asia/Tokyo"), ("question_weight", "")),
        ]
    ),
    *(
        f"SELECT skill.apply_policy(jsonb_build_object({keys}))"
        for keys in [
            *(f"'forecast', '{rule}'" for rule in ("latest", "first", "average")),
            *(f"'forecast', 'lead', 'lead_days', {days}" for days in (1, 5)),
            *("'reference', 'known'", "'deadline_days', '90'"),
        ]
    ),
    *(f"SELECT skill.register_source('fair', 'model', '2020-0{month}-01')" for month in (2, 3)),
    "SELECT skill.register_source('first', 'reference')",
    "SELECT skill.register_source('sharp', replaces => 'wild')",
    "TRUNCATE skill._fact_store",
    "TRUNCATE skill._answer_store",
]


def assert_as_if_empty(db, only=None):
    with db.connection.transaction(force_rollback=True):
        found = everything(db, only)
        with db.connection.transaction(force_rollback=True):
            db.execute("SELECT skill._remember_changes()")
            remembered = everything(db, TELLING)
        db.execute(EMPTY)
        expected = everything(db, only)
        assert_alike(expected, found)
        assert_alike({query: expected[query] for query in TELLING}, remembered)


def apply(db, change, office):
    db.execute(change.replace("{salt}", str(office.random.randrange(10**6))))


def test_stored(db, seed):
    office = UntidyOffice(seed).untidied()
    office.write(db)
    db.execute("SELECT skill.refresh()")
    for only in (TELLING, None):
        for change in office.random.sample(CHANGES, 5):
            apply(db, change, office)
            if office.random.random() < 0.3:
                db.run(office.random.choice(["check", "refresh"]))
        assert_as_if_empty(db, only)
    verdicts = [(v.standing, v.n) for v in forecast_skill.check(db.url, dry_run=True)]
    db.execute(EMPTY)
    assert [(v.standing, v.n) for v in forecast_skill.check(db.url, dry_run=True)] == verdicts


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["average", "lead"])
def test_no_single_change_is_missed(db, rule):
    office = UntidyOffice(3)
    office.missing = set()
    office.write(db)
    db.policy(forecast=rule)
    db.execute("SELECT skill.refresh()")
    for change in CHANGES:
        with db.connection.transaction(force_rollback=True):
            apply(db, change, office)
            assert_as_if_empty(db, TELLING)


@pytest.mark.slow
def test_the_order_in_which_the_host_keeps_its_rows_changes_no_result(db):
    # This office has an open choice whose sum depends on that order, in its last bit.
    UntidyOffice(7).untidied().write(db)
    db.execute("SELECT skill.refresh()")
    expected = everything(db)
    db.execute("""
        WITH old AS (DELETE FROM forecast_resolution RETURNING *)
        INSERT INTO forecast_resolution OVERRIDING SYSTEM VALUE
        SELECT * FROM old ORDER BY id DESC""")
    assert_alike(expected, everything(db))
    db.execute(EMPTY)
    assert_alike(expected, everything(db))


def test_two_sources_cannot_swap_their_probabilities_unseen(db):
    db.forecast("a", probability=0.25)
    db.forecast("b", probability=0.75)
    db.execute("SELECT skill.refresh()")
    db.execute("UPDATE forecast_resolution SET point_probability = 1 - point_probability")
    assert dict(db.rows("SELECT forecaster, probability FROM skill.scored")) == {
        "a": 0.75,
        "b": 0.25,
    }


def test_a_refresh_from_an_old_snapshot_fails_in_a_way_that_clients_retry(db):
    db.forecast("a")
    with visit(db.url) as late:
        late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        db.execute("SELECT skill.refresh()")
        with pytest.raises(SerializationFailure):
            late.execute("SELECT skill.refresh()")
    assert db.value(STORED) == 1


def test_a_question_falls_due_with_no_change_to_its_rows(db):
    db.forecast("a")
    db.execute("UPDATE forecast_resolution SET closes_at = clock_timestamp() + interval '1 second'")
    with db.connection.transaction():
        db.execute("SELECT skill.refresh()")
        assert db.rows("TABLE skill.scored") == []
    db.execute("SELECT pg_sleep_until(closes_at) FROM forecast_resolution")
    assert len(db.rows("TABLE skill.scored")) == 1


def test_a_reading_takes_what_is_stored_and_a_refresh_replaces_only_what_changed(db):
    for question in ("kept", "changed", "deleted"):
        db.forecast("a", question, 0.5)
    db.execute("SELECT skill.refresh()")
    db.execute("UPDATE skill._answer_store SET loss = 0.125")
    db.execute("UPDATE forecast_resolution SET point_probability = 1 WHERE question_id = 'changed'")
    db.execute("DELETE FROM forecast_resolution WHERE question_id = 'deleted'")
    for _ in range(2):
        assert dict(db.rows("SELECT question_id, loss FROM skill.scored")) == {
            "kept": 0.125,
            "changed": 0,
        }
        db.run("check")
        assert db.value(STORED) == db.value("SELECT count(*) FROM skill._fact_store") == 2


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["killed", "overlapped"])
def test_a_check_that_is_killed_or_overlaps_another_leaves_it_so(db, mishap):
    office = UntidyOffice(0).untidied()
    office.write(db)
    db.run("refresh")
    apply(db, CHANGES[0], office)
    with ExitStack() as stack:
        blocker = stack.enter_context(engine.long_transaction(db, BLOCK_THE_WRITE))
        checks = [stack.enter_context(started(db, "check", "--quiet")) for _ in range(2)]
        backends = waiting(db, count=2)
        apply(db, CHANGES[0], office)
        if mishap == "killed":
            db.execute("SELECT pg_terminate_backend(pid) FROM unnest(%s::int[]) AS pid", backends)
        blocker.rollback()
        for check in checks:
            finish(check, expect=int(mishap == "killed"))
    assert_as_if_empty(db)
    db.run("check")
    assert db.value(STORED) == db.value(ANSWERS)
    assert_as_if_empty(db, TELLING)

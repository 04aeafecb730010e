"""Answers that come after a check has seen the outcome are told of once, and stay counted."""

import pytest

import forecast_skill
from tests.support import choices
from tests.support.pages import report
from tests.support.records import GOOD, SLIGHTLY_GOOD, record

UPDATE = "UPDATE forecast_resolution SET"
BACKTEST = record([0.05], 30)


@pytest.fixture
def db(db):
    db.policy(resamples=100)
    db.answer("owl", *record(SLIGHTLY_GOOD, 40))
    return db


def late(db):
    return dict(db.rows("SELECT forecaster, answers FROM skill._late_answers()"))


def is_told(db, **options):
    return "late_answers" in forecast_skill.check(db.url, **options).warnings


def test_a_backtest_is_told_of_once_and_stays_counted(db):
    assert not is_told(db)
    db.answer("oracle", *BACKTEST)
    assert "oracle (30)" in db.run("health", expect=1).stdout
    assert is_told(db, dry_run=True)
    mail = db.run("check", "--quiet").stderr
    assert "Warning, late_answers: oracle (30)" in mail
    assert "--knowledge-cutoff" in mail
    assert "It has late answers" in db.history("oracle")[0].reason
    db.execute("TRUNCATE skill._answer_store, skill._fact_store")
    assert db.run("check", "--quiet").output == ""
    assert db.json("explain", "oracle")[0]["late_answers"] == 30

    # The cutoff covers the first ten, which resolved by then.
    db.run("source", "register", "oracle", "--knowledge-cutoff", "2020-01-10")
    assert not is_told(db)
    assert late(db) == {"oracle": 20}
    db.execute("DELETE FROM forecast_resolution WHERE forecaster = 'oracle'")
    assert late(db) == {}


@pytest.mark.slow
@pytest.mark.parametrize(("days", "status"), [(13.9, "warn"), (14.1, "ok")])
def test_the_warning_ends_but_explain_and_the_report_keep_the_count(db, days, status):
    db.check()
    db.answer("oracle", *BACKTEST)
    db.check()
    db.execute(
        "UPDATE skill._seen_resolved SET found_at = ARRAY[now() - %s * interval '24 hours']"
        " WHERE late IS NOT NULL",
        days,
    )
    page = report(db)
    assert page.row("Late answers")[0] == status
    assert page.row("oracle 30 late answers")[0] == "1"
    assert page.advice[0][:2] == ["oracle", "Check its record"]
    words = " ".join(db.run("explain", "oracle").stdout.split())
    assert "It gave or changed 30 of its answers" in words
    assert "--knowledge-cutoff" in words
    assert "the count of late answers" in db.run("downgrade", "0005", expect=1).stderr


def test_what_was_on_record_in_time_is_not_late(db):
    db.answer(None, *record(GOOD, 40))
    db.answer(" ", *record(SLIGHTLY_GOOD, 40))
    db.say("owl", 0.7, "open so far", made=50)
    db.run("refresh")
    for change in [
        # Attributing, in two steps, and renaming.
        f"{UPDATE} forecaster = 'wren' WHERE forecaster IS NULL AND id % 2 = 0",
        f"{UPDATE} forecaster = 'lark' WHERE forecaster IS NULL OR forecaster = ' '",
        f"{UPDATE} forecaster = 'barn owl' WHERE forecaster = 'owl'",
        # A row that comes with its outcome, for a question that was open or was never asked.
        """INSERT INTO forecast_resolution (
            forecaster, question_id, point_probability, outcome, status, forecast_at)
        VALUES ('new', 'open so far', 0.9, true, 'resolved', '2020-03-01Z'),
            ('new', 'never asked', 0.9, true, 'resolved', '2020-03-01Z')""",
        # Rows that say when they came, or that repeat one.
        """INSERT INTO forecast_resolution (
            forecaster, question_id, point_probability, outcome, status, forecast_at)
        SELECT forecaster, question_id, p, outcome, status, at
        FROM forecast_resolution,
            LATERAL (VALUES (1, resolved_at), (point_probability, forecast_at)) AS again (p, at)
        WHERE resolved_at IS NOT NULL""",
        f"{UPDATE} outcome = NOT outcome, topic = 'corrected', withdrawn_at = resolved_at, id = -id"
        " WHERE resolved_at IS NOT NULL",
        "ALTER TABLE forecast_resolution ALTER point_probability TYPE real",
        "SELECT skill.apply_policy(jsonb_build_object('forecast', 'first'))",
        "SELECT skill.bind(jsonb_build_object('scale', 'percent'))",
    ]:
        db.connection.execute(change)
        assert late(db) == {}, change
        db.execute("SELECT skill.refresh()")
        assert late(db) == {}, change


def test_each_way_to_change_an_answer_counts_for_its_source_alone(db):
    db.answer("twin", *record(SLIGHTLY_GOOD, 40))
    choices.write(db, choices.Pick("owl", "pick", {"A": 0.4, "B": 0.6}, "A"))
    db.execute("SELECT skill.refresh()")
    for number, change in enumerate(
        [
            "point_probability = 1",
            "forecast_at = '2019-01-01Z'",
            "withdrawn_at = '2020-01-13 13:00Z'",
        ]
    ):
        db.execute(
            f"{UPDATE} {change} WHERE forecaster = 'owl' AND question_id = 'q{10 + number:06}'"
        )
    db.execute(f"{UPDATE} point_probability = 1 - point_probability WHERE question_id = 'pick'")
    # Its forecasts were on record, but as those of others.
    db.answer("copycat", *record(SLIGHTLY_GOOD, 5))
    db.answer("market", *record(GOOD, 40))
    db.execute("SELECT skill.register_source('market', 'reference')")
    for _ in range(2):
        assert late(db) == {"owl": 4, "copycat": 5}
        db.execute("SELECT skill.refresh(), skill.bind(jsonb_build_object('topic', ''))")


def test_cron_is_told_again_once_the_count_has_doubled(db):
    db.check()
    told = []
    for more in (1, 15, 15, 1):
        db.answer(
            "oracle", [0.5] * more, [(db.answered["oracle"] + k) % 2 == 0 for k in range(more)]
        )
        told.append(is_told(db))
    assert told == [True, True, False, True]


@pytest.mark.parametrize("hidden", ["forecaster = NULL", "status = 'draft'"])
def test_a_late_row_that_could_not_count_is_found_once_it_can(db, hidden):
    db.execute("SELECT skill.refresh()")
    db.answer("oracle", *BACKTEST)
    db.execute(f"{UPDATE} {hidden} WHERE id > 40")
    db.execute("SELECT skill.refresh()")
    assert late(db) == {}
    db.execute(f"{UPDATE} forecaster = 'oracle', status = 'resolved' WHERE id > 40")
    assert late(db) == {"oracle": 30}


def test_a_question_that_a_check_saw_open_again_takes_new_answers(db):
    db.execute("SELECT skill.refresh()")
    db.execute(f"{UPDATE} status = 'open', outcome = NULL WHERE question_id = 'q000000'")
    db.execute("SELECT skill.refresh()")
    db.answer("wren", *record(GOOD, 2))
    assert late(db) == {"wren": 1}

"""A question has one outcome, life and topic, whatever each of its rows says."""

import pytest
from pytest import approx

from tests.support.choices import Pick
from tests.support.choices import write as write_picks
from tests.support.office import COLUMNS, day
from tests.support.records import BAD, GOOD, record
from tests.support.updates import Update, write

PRESETS = pytest.mark.parametrize("preset", ["classic", "recommended"])
FORECASTS = pytest.mark.parametrize("forecast", ["latest", "first", "average", "lead"])


def judged(db, case, preset):
    """Each source's questions and skill, on which the check and the leaderboard agree."""
    db.case(case)
    db.run("policy", "use", preset)
    db.policy(min_questions=1)
    found = {name: (row.n, row.skill) for name, row in db.check().items() if row.n}
    assert {name: approx((row.n, row.skill)) for name, row in db.leaderboard().items()} == found
    return {name: (n, round(skill, 3)) for name, (n, skill) in found.items()}


def reasons(db):
    return db.rows(
        "SELECT forecaster, reason, count(*) FROM skill.excluded GROUP BY 1, 2 ORDER BY 1"
    )


@PRESETS
def test_a_backfill_with_its_own_resolution_time_has_nothing_scored(db, preset):
    assert judged(db, "leak_own_resolved_at", preset) == {"honest": (30, 0.738)}
    assert reasons(db) == [("backfill", "after_resolution", 30)]

    # Dated back, it is still caught by its cutoff, which lies before its own resolution times.
    db.execute("UPDATE forecast_resolution SET forecast_at = '2025-01-01Z' WHERE forecaster < 'h'")
    db.run("source", "register", "backfill", "--knowledge-cutoff", "2026-03-01")
    assert reasons(db) == [("backfill", "before_cutoff", 30)]
    (honest,) = db.leaderboard().values()
    assert (honest.skill, honest.time_covered) == approx((0.738, 1), abs=5e-4)


@PRESETS
def test_an_open_row_on_a_resolved_question_takes_its_outcome(db, preset):
    assert judged(db, "open_on_resolved", preset) == {"a": (40, -0.476), "b": (40, -0.476)}
    assert db.value("SELECT sum(open) FROM skill.coverage") == 0


@PRESETS
def test_a_question_that_is_resolved_both_ways_counts_for_nobody(db, preset):
    assert judged(db, "both_ways", preset) == {"a": (22, 0.95), "b": (22, 0.95)}
    assert reasons(db) == [(name, "conflicting_outcome", 8) for name in "ab"]
    assert db.value("SELECT sum(conflicting_outcome) FROM skill.coverage") == 16


@PRESETS
@pytest.mark.parametrize("case", ["standin_1970", "standin_9999"])
def test_a_stand_in_date_spoils_no_score(db, case, preset):
    found = judged(db, case, preset)
    assert (found["good"], found["bad"]) == ((30, 0.738), (30, -1.833))


@pytest.mark.parametrize(
    ("written", "is_a_date"),
    [
        *(
            (f"{first} {clock}", False)
            for first in ("0001-01-01", "1900-01-01", "1970-01-01", "9999-01-01", "9999-12-31")
            for clock in ("00:00+14", "00:00Z", "23:59:59-12")
        ),
        *[("infinity", False), ("-infinity", False)],
        *((f"{real} 00:00Z", True) for real in ("1899-12-31", "1969-12-31", "1970-01-03")),
    ],
)
def test_a_stand_in_from_any_time_zone_is_no_date(db, written, is_a_date):
    db.insert([("owl", "q", 0.5, True, "resolved", written, None)])
    assert db.value("SELECT forecast_at IS NOT NULL FROM skill.scored") == is_a_date


@FORECASTS
def test_the_earliest_close_and_resolution_hold_for_every_source(db, forecast):
    db.policy(forecast=forecast, lead_days=1)
    write(
        db,
        [Update("early", "resolves", 0.7, True, 0, 4), Update("late", "resolves", 1, True, 5, 9)],
    )
    write(
        db,
        [
            Update(name, "closes", 0.7, True, made, 9, 0, closes)
            for name, made, closes in [("early", 0, 4), ("late", 5, 8)]
        ],
    )
    assert sorted(reasons(db)) == [("late", "after_close", 1), ("late", "after_resolution", 1)]
    assert db.rows("SELECT forecaster, resolved_at FROM skill.scored ORDER BY 2") == [
        ("early", day(4)),
        ("early", day(9)),
    ]


def test_the_earliest_close_holds_for_the_ensemble(db):
    db.policy(newcomers="admit")
    db.say("early", 0.2, made=0)
    db.say("late", 0.9, made=5)
    db.execute("UPDATE forecast_resolution SET closes_at = %s WHERE forecaster = 'early'", day(4))
    assert db.row("SELECT members, probability FROM skill.ensemble_forecast") == (1, 0.2)


def test_a_time_that_is_only_due_or_that_of_a_void_row_resolves_nothing(db):
    db.execute("ALTER TABLE forecast_resolution ALTER outcome TYPE text")
    db.run("bind", "void=void")
    db.forecast("owl", outcome="yes", made=3, resolved=5)
    db.forecast("due", outcome=None, status="open", made=0, resolved=1)
    db.forecast("withdrawn", outcome="void", made=0, resolved=2)
    db.forecast("draft", outcome="no", status="draft", made=0, resolved=2)
    scored = "SELECT forecaster, outcome, resolved_at FROM skill.scored ORDER BY 1"
    assert db.rows(scored) == [("due", True, day(5)), ("owl", True, day(5))]


def test_one_row_gives_the_topic_for_all(db):
    for name in ("owl", "lark"):
        db.forecast(name)
    db.execute("UPDATE forecast_resolution SET topic = 'gold' WHERE forecaster = 'owl'")
    assert set(db.leaderboard("topic => 'gold', min_questions => 1")) == {"owl", "lark"}


def test_open_options_take_the_winner_that_any_row_tells(db):
    said = {"A": 0.5, "B": 0.3, "C": 0.2}
    write_picks(db, Pick("owl", "q", said), Pick("fox", "q", said))
    db.execute("UPDATE forecast_resolution SET status = 'resolved', outcome = true WHERE id = 1")
    losses = dict(db.rows("SELECT forecaster, loss FROM skill.scored"))
    assert losses == approx({"owl": 0.19, "fox": 0.19})


@pytest.mark.parametrize("forecast", ["latest", "average"])
def test_names_stay_apart_in_a_column_that_ignores_case(db, forecast):
    db.policy(forecast=forecast)
    for name, errors in {"owl": GOOD, "OWL": BAD}.items():
        db.answer(name, *record(errors, 30))
    copies = f"SELECT {COLUMNS} FROM forecast_resolution"
    db.execute(f"INSERT INTO forecast_resolution ({COLUMNS}) {copies}")
    db.ignore_case("forecaster", "question_id")
    expected = {"owl": (30, pytest.approx(0.64)), "OWL": (30, pytest.approx(-0.96))}
    for found in (db.check(), db.leaderboard()):
        assert {name: (row.n, row.skill) for name, row in found.items()} == expected


def test_rows_without_a_question_keep_their_own_lives_when_clocks_go_back(db):
    db.policy(forecast="average")
    db.insert(
        (name, None, 0.5, True, "resolved", f"2014-10-25 {made}Z", "2014-10-26 03:00Z")
        for name, made in {"owl": "21:30", "lark": "22:30"}.items()
    )
    db.execute("SET TimeZone = 'Europe/Moscow'; SET DateStyle = 'SQL'")
    assert db.rows("SELECT time_covered FROM skill.scored") == [(1,), (1,)]


def test_a_row_without_its_option_does_not_cut_short_the_life_of_a_choice(db):
    db.policy(forecast="average", min_questions=1)
    db.execute(
        f"INSERT INTO forecast_resolution ({COLUMNS}, option) "
        "SELECT name, 'q', p, option IS DISTINCT FROM 'y', 'resolved', "
        "%s + made * interval '24h', %s + resolved * interval '24h', option FROM (VALUES "
        "('owl', 0.8, 0, 20, 'x'), ('owl', 0.2, 0, 20, 'y'), ('owl', 0.4, 10, 20, 'x'), "
        "('owl', 0.6, 10, 20, 'y'), ('lark', 0.3, 1, 12, NULL)"
        ") AS given (name, p, made, resolved, option)",
        *(day(0), day(0)),
    )
    expected = [("owl", pytest.approx((0.2**2 + 0.6**2) / 2))]
    assert db.rows("SELECT forecaster, loss FROM skill.scored") == expected
    assert db.rows("SELECT forecaster, brier FROM skill.leaderboard_for()") == expected


def test_choices_stay_apart_in_columns_that_ignore_case(db):
    asked = [(name, question) for name in ("owl", "OWL") for question in "qQ"]
    write_picks(db, *(Pick(*each, {"a": 0.7, "A": 0.3}, "a") for each in asked))
    db.ignore_case("forecaster", "question_id", "option")
    found = db.rows("SELECT forecaster, question_id, loss FROM skill.scored")
    assert sorted(found) == [(*each, approx(0.09)) for each in sorted(asked)]


def test_a_row_without_a_source_tells_what_no_sound_row_does(db):
    db.say("owl", 0.9, "q", made=0)
    db.forecast(None, "q", None, True, made=None, resolved=3)
    assert db.rows("SELECT loss, resolved_at FROM skill.scored") == [(approx(0.01), day(3))]


def test_a_stray_option_does_not_turn_a_question_into_a_choice(db):
    db.forecast("owl")
    db.forecast(None)
    db.execute("UPDATE forecast_resolution SET option = 'x' WHERE forecaster IS NULL")
    assert db.value("SELECT forecaster FROM skill.scored") == "owl"


@pytest.mark.parametrize(
    ("questions", "again", "status"), [(20, 4, 0), (20, 5, 1), (60, 5, 0), (60, 6, 1)]
)
def test_a_check_refuses_if_a_tenth_of_the_ids_and_five_are_asked_again(
    db, questions, again, status
):
    write(db, [Update("owl", k, 0.5, True, 0, 1) for k in range(questions)])
    write(db, [Update("owl", k, 0.5, False, 2, 3) for k in range(again)])
    # A backfill with its own resolution times, and a slip in an outcome, are no new rounds.
    write(db, [Update("backfill", k, 0.5, True, 5, 6) for k in range(10, 15)])
    write(db, [Update("slips", k, 0.5, False, 0, 1) for k in range(15, 20)])
    db.run("check", expect=status)

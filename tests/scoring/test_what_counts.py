"""Which rows are scored, and the reason that each of the others gets."""

import random

import pytest

from tests.support.office import day
from tests.support.records import GOOD, record


def reasons(db):
    return [row.reason for row in db.rows("SELECT reason FROM skill.excluded ORDER BY row_key")]


def test_24_questions_are_refused_and_25_ranked(db):
    db.answer("short", *record(GOOD, 24))
    db.answer("enough", *record(GOOD, 25))
    assert list(db.leaderboard()) == ["enough"]
    assert db.value("SELECT questions_needed FROM skill.coverage WHERE forecaster = 'short'") == 1


def test_one_question_forecast_100_times_is_one_question(db):
    db.forecast("spammer", probability=0.9, times=100)
    assert db.leaderboard() == {}
    assert db.row("SELECT scored, superseded FROM skill.coverage") == (1, 99)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"forecaster": None}, "unattributed"),
        ({"forecaster": " \t"}, "unattributed"),
        ({"probability": None}, "no_probability"),
        ({"probability": float("nan")}, "bad_probability"),
        ({"probability": float("inf")}, "bad_probability"),
        ({"probability": 1.2}, "bad_probability"),
        ({"probability": -0.01}, "bad_probability"),
        ({"outcome": None}, "bad_outcome"),
        ({"made": 1, "resolved": 1}, "after_resolution"),
        ({"forecaster": None, "probability": None}, "unattributed"),
        ({"probability": 1.2, "outcome": None, "made": 2}, "bad_probability"),
    ],
)
def test_a_faulty_row_is_excluded_for_its_first_fault(db, fault, reason):
    db.forecast(**{"forecaster": "a", **fault})
    assert reasons(db) == [reason]
    assert db.rows("SELECT * FROM skill.scored") == []


@pytest.mark.parametrize(("probability", "loss"), [(0, 0), (1, 1), (1e-200, 0), (0.3, 0.09)])
def test_the_ends_of_the_scale_are_scored(db, probability, loss):
    db.forecast("a", probability=probability, outcome=False)
    assert db.value("SELECT loss FROM skill.scored") == pytest.approx(loss)


@pytest.mark.parametrize(("which", "counted"), [("latest", 0.6), ("first", 0.2)])
def test_policy_picks_among_the_faultless_forecasts(db, which, counted):
    for made, probability in [(2, 0.6), (0, None), (1, 0.2), (3, 1.2), (9, 0.99)]:
        db.forecast("a", probability=probability, made=made, resolved=5)
    db.policy(forecast=which)
    assert db.value("SELECT probability FROM skill.scored") == counted


def test_of_forecasts_made_at_one_time_the_later_row_counts(db):
    for probability in [0.5] * 8 + [0.9, 0.1]:
        db.forecast("a", probability=probability)
    assert db.row("SELECT probability, row_key FROM skill.scored") == (0.1, "10")


def test_a_row_without_a_question_is_a_question_of_its_own(db):
    db.forecast("a", question=None, times=3)
    assert db.value("SELECT count(*) FROM skill.scored") == 3


def test_an_annulled_question_stops_counting_at_the_next_refresh(db):
    db.answer("a", *record(GOOD, 26))
    db.run("refresh")
    db.execute("UPDATE forecast_resolution SET status = 'annulled' WHERE id = 1")
    assert db.value("SELECT n FROM skill.leaderboard") == 26

    db.run("refresh")
    assert db.value("SELECT n FROM skill.leaderboard") == 25
    assert db.row("SELECT scored, excluded, other_status FROM skill.coverage") == (25, 0, 1)


def test_a_re_resolved_question_is_rescored(db):
    db.answer("a", *record(GOOD, 25))
    db.run("refresh")
    db.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE id = 1")
    db.run("refresh")
    assert db.value("SELECT brier FROM skill.leaderboard") == pytest.approx((24 * 0.09 + 0.49) / 25)


@pytest.mark.classic
@pytest.mark.parametrize("seed", range(3))
def test_scored_and_excluded_are_every_row_of_a_resolved_question_once(db, seed):
    pick = random.Random(seed).choice
    times = [None, day(0), day(1), day(2)]
    db.insert(
        (
            pick(["a", "b", "c", "", None]),
            pick([None] * 100 + list(range(600))),
            pick([0.1, 0.5, 0.9, 1.2, float("nan"), None]),
            pick([True, False, None]),
            pick(["resolved", "resolved", "open", "annulled"]),
            pick(times),
            pick(times),
        )
        for _ in range(2000)
    )
    both = "SELECT row_key FROM skill.scored UNION ALL SELECT row_key FROM skill.excluded"
    resolved = """
        SELECT id::text FROM forecast_resolution
        WHERE status = 'resolved' OR status = 'open' AND question_id IN (
            SELECT question_id FROM forecast_resolution WHERE status = 'resolved')"""
    assert sorted(db.rows(both)) == sorted(db.rows(resolved))
    assert db.row(
        "SELECT sum(scored + excluded) AS resolved, "
        "sum(scored + excluded + open + other_status) AS everything FROM skill.coverage"
    ) == (len(db.rows(resolved)), 2000)


@pytest.mark.parametrize("repeats", [0, 40, 5000])
@pytest.mark.parametrize("which", ["latest", "first"])
def test_the_leaderboard_and_the_check_count_what_is_scored_however_many_repeat(db, repeats, which):
    db.policy(forecast=which, min_questions=1, resamples=100)
    db.execute(
        "INSERT INTO forecast_resolution "
        "(forecaster, question_id, point_probability, outcome, status, forecast_at) "
        "SELECT 'source ' || k %% 3, nullif(k, 50), 1.1 * abs(sin(k + again)), k %% 4 = 0, "
        "'resolved', %s + (k + again) * interval '1 hour' "
        "FROM generate_series(1, 100 + %s) AS k, generate_series(0, (k <= %s)::int) AS again",
        *(day(0), repeats, repeats),
    )
    scored = db.rows(
        "SELECT forecaster, count(*), 1 - avg(loss) / var_pop(outcome::int) FROM skill.scored "
        "GROUP BY 1"
    )
    expected = {name: (n, pytest.approx(skill)) for name, n, skill in scored}
    for found in (db.leaderboard(), db.check()):
        assert {name: (row.n, row.skill) for name, row in found.items()} == expected


def test_an_option_without_a_question_spoils_no_other_row(db):
    db.forecast("a", None)
    db.forecast("b", None)
    db.execute("UPDATE forecast_resolution SET option = 'x' WHERE forecaster = 'b'")
    assert db.rows("SELECT forecaster FROM skill.scored") == [("a",)]
    assert db.rows("SELECT forecaster, reason FROM skill.excluded") == [("b", "no_question")]

from datetime import date

import numpy as np
import psycopg
import pytest
from pytest import approx

from tests.support.records import BAD, GOOD, record

REFERENCES = ["own", "pooled", "known"]


def uneven_sources(db, reference):
    generator = np.random.default_rng(2)
    for name, n, rate in [("a", 100, 0.3), ("b", 70, 0.6)]:
        db.answer(name, generator.random(n), generator.random(n) < rate, apart=True)
    db.policy(reference=reference, min_questions=1)


def test_a_source_that_turns_bad_shows_it_in_that_month(db):
    db.answer("a", *record(GOOD, 60))  # January and February 2020.
    db.answer("a", *record(BAD, 30))
    *_, march = db.rows("SELECT * FROM skill.skill_over_time('a')")
    assert (march.period_start, march.n, march.cumulative_n) == (date(2020, 3, 1), 30, 90)
    assert (march.brier, march.skill) == approx((0.49, -0.96))
    assert march.cumulative_skill == approx((60 * 0.64 - 30 * 0.96) / 90)


@pytest.mark.parametrize("reference", REFERENCES)
def test_each_period_equals_the_leaderboard_for_it(db, reference):
    uneven_sources(db, reference)
    rows = db.rows("SELECT * FROM skill.skill_over_time()")
    assert [row.forecaster for row in rows] == ["a"] * 4 + ["b"] * 3

    for row in rows:
        until = f"until => '2020-{row.period_start.month + 1}-01 00:00Z'"
        period = db.leaderboard(f"since => '{row.period_start} 00:00Z', {until}")[row.forecaster]
        so_far = db.leaderboard(until)[row.forecaster]
        assert row[2:] == approx(
            (period.n, period.brier, period.skill, so_far.n, so_far.brier, so_far.skill)
        )
    alone = db.rows("SELECT * FROM skill.skill_over_time('b')")
    assert [row[2:] for row in alone] == [approx(row[2:]) for row in rows[4:]]


def test_periods_are_in_the_bound_time_zone(db):
    db.forecast("a", made=0, resolved=30.25)  # 31 January, 18:00 UTC: February for the session.
    start = "SELECT period_start FROM skill.skill_over_time('a')"
    assert db.value(start) == date(2020, 1, 1)
    db.execute("""SELECT skill.bind('{"timezone": "Asia/Tokyo"}')""")
    assert db.value(start) == date(2020, 2, 1)


def test_a_question_without_a_resolution_time_is_in_no_period(db):
    db.forecast("a", "dated")
    db.forecast("a", "undated", resolved=None)
    assert db.value("SELECT cumulative_n FROM skill.skill_over_time('a', 'year')") == 1


@pytest.mark.parametrize("period", ["fortnight", None])
def test_an_unknown_period_is_refused(db, period):
    with pytest.raises(psycopg.Error, match="day, week, month, quarter or year, not"):
        db.rows("SELECT * FROM skill.skill_over_time(period => %s)", period)


@pytest.mark.parametrize("reference", REFERENCES)
def test_each_topic_equals_the_leaderboard_for_it(db, reference):
    uneven_sources(db, reference)
    db.execute("UPDATE forecast_resolution SET topic = (ARRAY['gold', 'oil'])[mod(id, 3)]")
    rows = db.rows("SELECT * FROM skill.skill_by_topic WHERE forecaster = 'a'")
    assert {row.topic: row.n for row in rows} == {"gold": 34, "oil": 33, None: 33}
    for row in rows:
        if row.topic:
            board = db.leaderboard(f"topic => '{row.topic}'")["a"]
            assert row[2:] == approx((board.n, board.base_rate, board.brier, board.skill))


@pytest.mark.parametrize("reference", REFERENCES)
def test_the_gains_of_all_questions_add_up_to_the_skill(db, reference):
    uneven_sources(db, reference)
    rows = db.rows("SELECT * FROM skill.best_and_worst('b', 100)")
    assert sum(row.skill_gain for row in rows) == approx(db.leaderboard()["b"].skill)
    said = db.rows("SELECT question_id, probability FROM skill.scored WHERE forecaster = 'b'")
    assert {row.question_id: row.probability for row in rows} == approx(dict(said))


def test_the_largest_gains_and_losses_come_first_and_a_draw_is_neither(db):
    db.answer("a", [0.9, 0.6, 0.7, 0.5, 0.5, 0.8, 0.1, 0.2], [True] * 4 + [False] * 4)
    assert db.rows("SELECT side, question_id, gain FROM skill.best_and_worst('a', 2)") == [
        ("best", "q000000", approx(0.25 - 0.01)),
        ("best", "q000006", approx(0.25 - 0.01)),
        ("worst", "q000005", approx(0.25 - 0.64)),
    ]
    with pytest.raises(psycopg.Error, match="top must be 1 or more, not 0"):
        db.rows("SELECT * FROM skill.best_and_worst('a', 0)")

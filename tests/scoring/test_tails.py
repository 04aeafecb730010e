"""After an early resolution, a last forecast stands on for as long as its source leaves them."""

import math

import pytest
from pytest import approx

from tests.support.updates import Update, write

TIME = "SELECT time_covered, time_silent FROM skill.scored WHERE question_id = 'early'"


def early(name="owl", made=0, **more):
    """YES on day 2 of 10."""
    return Update(name, "early", 0.3, True, made, 2, 0, 10, **more)


def other(said, name="owl", question="other"):
    """NO on day 10."""
    return [Update(name, question, p, False, made, 10, 0, 10) for made, p in said.items()]


def with_gap(days):
    return approx(((2 + days * (1 - math.exp(-8 / days))) / 10, 0))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (other({0: 0.3}), (1, 0)),
        (other({0: 0.3, 3: 0.3, 6: 0.3}), (1, 0)),
        (other({0: 0.3, 5: 0.2}), with_gap(12)),
        (other({0: 0.3, 3: 0.2, 6: 0.1}), with_gap(6)),
        (other({0: 0.3, 11: 0.0}), (1, 0)),
        (other({0: 0.3, 5: 0.2}, "stranger"), (1, 0)),
        ([other({0: 0.3})[0]._replace(withdrawn=4)], with_gap(6)),
        ([row._replace(closes=9999) for row in other({0: 0.3, 5: 0.2})], (1, 0)),
    ],
    ids=["once", "repeats", "one", "two", "too late", "a stranger's", "withdraws", "not yet due"],
)
def test_the_gap_is_the_time_that_stood_over_the_updates(db, rows, expected):
    write(db, [early(), *rows])
    assert db.row(TIME) == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (early(withdrawn=1.5), (0.15, 0.05)),
        (early(withdrawn=3), (1, 0)),
        (early(made=0.5), (0.95, 0.05)),
    ],
    ids=["withdrawn", "withdrawn once it was known", "late"],
)
def test_only_time_in_which_the_question_was_open_is_silent(db, row, expected):
    write(db, [row])
    assert db.row(TIME) == approx(expected)


def test_a_tail_ends_with_its_version(db):
    write(db, [early("old"), *other({5: 0.5}, "new")])
    db.run("source", "register", "new", "--replaces", "old")
    assert db.row(TIME) == approx((0.5, 0))


def test_a_tail_after_updates_in_quick_succession_does_not_underflow(db):
    write(db, [early(made=2 - k * 1e-6)._replace(probability=k / 10) for k in (1, 2, 3)])
    assert db.row(TIME) == approx((4.5e-7, 0.2), abs=1e-6)


@pytest.mark.parametrize(("questions", "is_cut"), [(11, True), (9, False)])
def test_a_first_forecast_stands_no_longer_than_its_source_leaves_first_ones(db, questions, is_cut):
    # First forecasts stand 2.35 + 2 / questions days an update, and all 10 + 2 / questions.
    rows = [row for k in range(questions) for row in other({0: 0.3, 2.35: 0}, question=f"q{k}")]
    write(db, [early(), *rows])
    assert db.row(TIME) == (approx((0.235, 0)) if is_cut else with_gap(10 + 2 / questions))


@pytest.mark.parametrize(("when", "is_ignored"), [(1.981, True), (1.979, False)])
def test_what_a_source_does_at_the_last_moment_does_not_decide_its_tail(db, when, is_ignored):
    write(db, [early(), early(made=when)._replace(probability=1), early("fox", withdrawn=when)])
    scored = db.rows("SELECT time_covered, loss FROM skill.scored")
    assert [row == approx((1, 0.7**2)) for row in scored] == [is_ignored] * 2
    assert db.value("SELECT sum(last_moment) FROM skill.coverage") == is_ignored


@pytest.mark.parametrize(("closes", "updates"), [(2.019, 2), (2.021, 1)])
def test_that_is_so_only_if_more_than_that_moment_is_left(db, closes, updates):
    write(
        db, [early(made=made)._replace(closes=closes, probability=made / 2) for made in (0, 1.99)]
    )
    assert db.value("SELECT updates FROM skill.scored") == updates

"""The share of the office's questions that a source answered since it began."""

import pytest
from pytest import approx

from tests.support.updates import Update, write


def answered(db):
    db.policy(min_questions=1)
    db.execute("SELECT skill.refresh()")
    stored = dict(db.rows("SELECT forecaster, answered FROM skill.leaderboard"))
    assert stored == dict(db.rows("SELECT forecaster, answered FROM skill.adjusted_leaderboard"))
    return stored


def test_nobody_is_charged_for_the_time_before_it_began(db):
    """A question opens each day, and runs for a week."""
    days = {"all": range(40), "half": range(0, 40, 2), "late": range(30, 40), "gone": range(10)}
    write(db, [Update(s, f"q{k}", 0.6, k % 3 == 0, k, k + 7) for s in days for k in days[s]])
    # It began on day 30, with one old question. By then, 23 had ended.
    write(db, [Update(s, "old", 0.5, True, k, 50) for s, k in {"all": 0, "odd": 30.5}.items()])
    db.say("all", 0.5)
    assert answered(db) == approx(
        {"all": 1, "half": 20 / 41, "late": 1, "gone": 10 / 41, "odd": 1 / (41 - 24)}
    )


@pytest.mark.parametrize("made", [1, None])
def test_in_one_round_every_question_was_there_to_answer(db, made):
    write(db, [Update("all", f"q{k}", 0.6, k % 2 == 0, made and 0, 10 + k) for k in range(20)])
    write(db, [Update("few", f"q{k}", 0.6, k % 2 == 0, made, 10 + k) for k in range(15, 20)])
    db.forecast("nameless", None)
    assert answered(db) == {"all": 1, "few": 0.25, "nameless": None}


def test_a_record_that_began_without_times_counts_from_its_start(db):
    for name, days in {"all": range(6), "old": range(3), "new": range(4, 6)}.items():
        write(
            db,
            [Update(name, f"q{k}", 0.6, k % 2 == 0, k if k > 3 else None, k + 0.5) for k in days],
        )
    assert answered(db) == {"all": 1, "old": 0.5, "new": 1}

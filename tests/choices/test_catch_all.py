"""A winner that a forecast gives no probability takes that of its catch-all option."""

import pytest
from pytest import approx

from tests.support.choices import Pick, write

CASE = {"owl": 0.03, "hare": 0.17, "fox": 0.48}


def briers(db):
    return dict(db.rows("SELECT forecaster, loss FROM skill.scored"))


def test_an_option_that_was_added_later_was_part_of_other(db):
    db.load_case("option_added_later")
    assert briers(db) == approx(CASE)
    bins = db.rows("SELECT mean_probability, observed_rate FROM skill.calibration('owl')")
    assert bins[-1] == (approx(0.8), 1)


@pytest.mark.parametrize(("option", "setting"), [("OTHER", []), ("Field", ["other=none, field"])])
def test_the_catch_all_has_any_case_and_can_be_named(db, option, setting):
    db.load_case("option_added_later")
    db.execute("UPDATE forecast_resolution SET option = %s WHERE option = 'Other'", option)
    db.run("bind", *setting)
    assert briers(db) == approx(CASE)
    db.run("bind", "other=")
    assert briers(db)["owl"] == approx(0.83)


@pytest.mark.parametrize(("given", "loss"), [(None, 0.04), (0, 0.84)])
def test_a_blank_is_no_probability_and_zero_is_one(db, given, loss):
    write(db, Pick("owl", "q", {"A": 0.2, "B": given, "Other": 0.8}, "B"))
    assert briers(db) == {"owl": approx(loss)}


def test_older_rows_may_say_that_the_catch_all_won(db):
    older = Pick("owl", "q", {"A": 0.2, "Other": 0.8}, "Other")
    newer = Pick("fox", "q", {"A": 0.2, "B": 0.5, "Other": 0.3}, "B")
    write(db, older, newer, newer._replace(question="both", winner={"B", "Other"}))
    assert briers(db) == approx({"owl": 0.04, "fox": 0.19})
    assert db.rows("SELECT DISTINCT question_id, reason FROM skill.excluded") == [
        ("both", "several_winners")
    ]

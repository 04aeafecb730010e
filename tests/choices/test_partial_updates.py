"""Rows that do not sum to 1 by themselves update just the options that they name."""

import pytest
from pytest import approx

from tests.support.choices import Pick, loss, write

SECOND = 1 / 86_400
FIRST = {"A": 0.5, "B": 0.3, "C": 0.2}


def picks(said, winner="A"):
    return [Pick("owl", "q", each, winner, made, 10) for made, each in {0: FIRST, **said}.items()]


@pytest.mark.parametrize(
    ("said", "then", "reasons"),
    [
        ({5: {"A": 0.7, "B": 0.1}}, {"A": 0.7, "B": 0.1, "C": 0.2}, []),
        ({4: {"A": 0.7}, 5: {"B": 0.1}}, {"A": 0.7, "B": 0.1, "C": 0.2}, ["superseded"]),
        ({5: {"A": 0.7, "B": 0.3}}, {"A": 0.7, "B": 0.3}, []),
        ({4: {"A": 0.7}, 5: {"B": 0.3}}, {"A": 0.7, "B": 0.3}, ["superseded"]),
        ({5: {"A": 0.7}}, FIRST, ["bad_sum"]),
        ({4: {"A": 0.9}, 5: {"A": 0.6, "B": 0.2}}, {"A": 0.6, "B": 0.2, "C": 0.2}, ["bad_sum"]),
        (
            {4: {"C": 7}, 5: {"A": 0.3, "B": 0.5}},
            {"A": 0.3, "B": 0.5, "C": 0.2},
            ["bad_probability"],
        ),
    ],
    ids=["two", "in parts", "whole", "whole in parts", "unfinished", "mended", "a slip between"],
)
def test_the_other_options_stand(db, said, then, reasons):
    write(db, *picks(said))
    row = db.row("SELECT loss, updates FROM skill.scored")
    assert row.loss == approx((loss(FIRST, "A") + loss(then, "A")) / 2)
    assert [reason for (reason,) in db.rows("SELECT reason FROM skill.excluded")] == reasons
    assert row.updates + len(reasons) == db.value("SELECT count(*) FROM forecast_resolution")


@pytest.mark.parametrize(("seconds", "superseded"), [(59, 1), (61, 0)])
def test_a_part_that_happens_to_sum_to_one_waits_a_minute_for_the_rest(db, seconds, superseded):
    write(db, *picks({5: {"A": 0.51}, 5 + seconds * SECOND: {"B": 0.29}}))
    assert db.value("SELECT superseded FROM skill.coverage") == superseded


def test_nothing_stands_of_a_forecast_that_was_withdrawn(db):
    write(db, *picks({5: {"A": 0.7, "B": 0.1}}))
    db.execute("UPDATE forecast_resolution SET withdrawn_at = '2020-01-03Z' WHERE id <= 3")
    assert db.value("SELECT bad_sum FROM skill.coverage") == 2


def test_the_ensemble_hears_the_whole_forecast(db):
    write(db, *picks({4: {"A": 0.7}, 5: {"B": 0.1}}, winner=None))
    figures = db.rows("SELECT option, probability FROM skill.choice_ensemble_forecast")
    assert dict(figures) == approx({"A": 0.7, "B": 0.1, "C": 0.2})


def test_an_option_that_stands_without_a_probability_has_none(db):
    write(db, *picks({0: {"A": 0.6, "B": 0.4, "C": None}, 5: {"A": 0.9}}))
    assert db.value("SELECT loss FROM skill.scored") == approx(0.16)
    assert db.value("SELECT bad_sum FROM skill.coverage") == 1

"""A forecast that is withdrawn stops standing then, in scores and in the ensemble."""

import pytest
from pytest import approx

from tests.support import choices
from tests.support.office import day
from tests.support.updates import (
    Update,
    brier,
    by_question,
    day_by_day,
    generated,
    time_covered,
    withdrawing,
    write,
)


def figure(db):
    return db.row("SELECT members, mean_probability FROM skill.ensemble_forecast")


def withdraw(db, when, condition):
    db.execute(f"UPDATE forecast_resolution SET withdrawn_at = %s WHERE {condition}", when)


def test_a_forecast_counts_only_until_it_is_withdrawn(db):
    db.load_case("withdrawn_forecast")
    owl = db.leaderboard("min_questions => 1")["owl"]
    # It covers 2 lives of YES and 1.1 of NO, and is silent for 0.9 of a NO.
    rate, lost = 2 / 3.1, 3 * 0.1**2 + 0.1 * 0.9**2
    skill = 1 - (lost + 0.9 * rate**2) / (2 * (1 - rate) ** 2 + 2 * rate**2)
    assert (owl.brier, owl.skill, owl.time_covered) == approx((lost / 3.1, skill, 0.775))


@pytest.mark.parametrize("reference", ["own", "pooled", "known"])
def test_scores_are_those_of_looking_each_day(db, reference):
    db.policy(reference=reference, min_questions=1)
    write(db, updates := withdrawing(generated(1)))
    expected = by_question(day_by_day(updates), reference)
    expected, checked = expected.groupby("forecaster"), db.check()
    counts = dict(db.rows("SELECT forecaster, scored FROM skill.coverage"))
    for name, row in db.leaderboard("min_questions => 1").items():
        own = expected.get_group(name)
        assert (row.n, counts[name]) == (len(own), len(own))
        assert (row.brier, row.time_covered) == approx((brier(own), time_covered(own)))
        assert checked[name].skill == approx(1 - own.loss.sum() / own.reference.sum())
        assert db.rows("SELECT * FROM skill.skill_over_time(%s)", name)[
            -1
        ].cumulative_skill == approx(row.skill)
    assert len(counts) == 3
    own = {name: row.brier for name, row in db.leaderboard("'own'").items()}
    parts = "SELECT forecaster, reliability - resolution + uncertainty FROM skill.decomposition"
    assert dict(db.rows(parts)) == approx(own)


@pytest.mark.parametrize(
    ("forecast", "withdrawn", "covered"),
    [
        ("average", 0.5, None),  # Before it was made.
        ("average", 1.5, None),  # Before the question opened.
        ("average", 4, 0.2),
        ("average", 11, 1),  # The answer was known, though the question had not closed.
        ("latest", 9, None),
        ("latest", 10, 1),
        ("lead", 5, None),
        ("lead", 6, 1),
        ("first", 4, 1),
    ],
)
def test_each_way_of_scoring_asks_whether_it_stood(db, forecast, withdrawn, covered):
    db.policy(forecast=forecast)
    write(db, [Update("owl", "q", 0.9, False, 1, 10, 2, 12, withdrawn)])
    assert db.rows("SELECT time_covered FROM skill.scored") == [(approx(covered),)] * bool(covered)
    assert db.rows("SELECT reason FROM skill.excluded") == [("withdrawn",)] * (not covered)
    assert db.value("SELECT withdrawn FROM skill.coverage") == (not covered)


def test_the_ensemble_drops_it_and_does_not_go_back_to_an_older_one(db):
    db.say("fox", 0.2, made=0)
    db.say("owl", 0.6, made=0)
    db.say("owl", 0.8, made=1)
    withdraw(db, "2999-01-01Z", "point_probability = 0.8")
    assert figure(db) == (2, approx(0.5))
    withdraw(db, day(2), "point_probability = 0.8")
    assert figure(db) == (1, approx(0.2))
    db.say("owl", 0.4, made=3)
    assert figure(db) == (2, approx(0.3))
    withdraw(db, day(4), "TRUE")
    assert figure(db) == (0, None)


def test_an_engine_can_withdraw_and_publish_in_one_transaction(db):
    db.say("owl", 0.6, made=0)
    db.run("publish")
    with db.connection.transaction():
        withdraw(db, db.value("SELECT now()"), "TRUE")
        db.execute("SELECT skill.publish()")
    assert db.rows("SELECT probability FROM skill.published") == [(0.6,), (None,)]


def test_a_choice_is_withdrawn_whole(db):
    said = {"fox": {"A": 0.2, "B": 0.8}, "owl": {"A": 0.6, "B": 0.4}}
    choices.write(db, *(choices.Pick(name, "q", own) for name, own in said.items()))
    withdraw(db, day(1), "forecaster = 'owl' AND option = 'A'")
    figures = db.rows("SELECT option, probability FROM skill.choice_ensemble_forecast")
    assert dict(figures) == approx(said["fox"])


def test_a_later_export_brings_the_withdrawal(db, load):
    rows = (
        "forecaster,question,probability,outcome,forecast_at,withdrawn_at\nowl,q,0.9,,2020-01-01,"
    )
    load(db, f"{rows}\n")
    assert figure(db) == (1, approx(0.9))
    assert "updated 1" in load(db, f"{rows}2020-01-05\n").stdout
    assert figure(db) == (0, None)

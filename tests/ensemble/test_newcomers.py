import pytest
from pytest import approx

from forecast_skill.demo import gold
from tests.support.records import BAD, GOOD, record


@pytest.fixture
def db(db):
    db.policy(newcomers="admit", resamples=100)
    return db


def figure(db):
    return db.row("SELECT members, probability FROM skill.ensemble_forecast")


@pytest.mark.classic
def test_there_is_a_figure_on_the_first_day_with_or_without_a_check(db):
    db.say("a", 0.2)
    db.say("b", 0.6)
    assert figure(db) == approx((2, 0.4))
    assert [(row["standing"], row["in_ensemble"]) for row in db.json("check")] == [
        ("unranked", True)
    ] * 2
    assert figure(db) == approx((2, 0.4))
    assert db.rows("SELECT in_ensemble FROM skill.standing") == [(True,)] * 2

    db.policy(newcomers="wait")
    assert figure(db) == (0, None)


def test_references_the_retired_and_the_nameless_are_no_newcomers(db):
    db.run("source", "register", "yardstick", "--new", "--kind", "reference")
    db.run("source", "register", "banned", "--new")
    db.run("source", "retire", "banned", "--reason", "before it starts")
    for name in ("yardstick", "banned", None, " "):
        db.say(name, 0.9)
    db.say("new", 0.2)
    assert figure(db) == (1, 0.2)
    db.check()
    assert figure(db) == (1, 0.2)


@pytest.mark.classic
def test_the_first_verdict_decides_as_ever(db):
    for name, errors, said in [("good", GOOD, 0.8), ("bad", BAD, 0.1)]:
        db.answer(name, *record(errors, 30))
        db.say(name, said)
    assert figure(db).members == 2
    db.check()
    assert figure(db) == approx((1, 0.8))


def test_two_versions_that_no_check_has_seen_are_one_member(db):
    db.say("old", 0.2)
    db.say("new", 0.6)
    db.run("source", "register", "new", "--replaces", "old")
    assert figure(db) == (1, 0.6)


def test_one_that_is_stuck_is_out_before_any_question_resolves(db):
    db.policy(rules="steady")
    for k in range(50):
        said = 0.5 if k >= 30 else k / 100
        db.forecast("new", f"q{k}", said, None, status="open", made=k, resolved=None)
    verdict = db.check()["new"]
    assert (verdict.standing, verdict.in_ensemble) == ("shadow", False)


def test_one_that_has_left_is_not_reported_as_silent(db):
    db.answer("passer-by", *record(GOOD, 3))
    assert db.check()["passer-by"].in_ensemble
    assert db.value("SELECT value FROM skill.system_health WHERE probe = 'silent_members'") == 0


def test_the_ensemble_is_empty_unless_one_of_them_answers_what_is_open(db):
    empty = "SELECT value FROM skill.system_health WHERE probe = 'empty_ensemble'"
    db.answer("passer-by", *record(GOOD, 3))
    db.answer("bad", *record(BAD, 30))
    db.check()
    assert db.value(empty) == 0
    db.say("bad", 0.5)
    assert db.value(empty) == 1
    db.say("not yet checked", 0.5)
    assert db.value(empty) == 0


def test_a_series_keeps_the_random_walk(db):
    gold.write(db.connection, gold.forecasts(5))
    assert not any(row["in_ensemble"] for row in db.json("check"))
    assert db.value("SELECT forecaster FROM skill.series_weights WHERE weight > 0") == "random_walk"

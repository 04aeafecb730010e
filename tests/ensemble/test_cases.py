"""Offices whose figure, or whose advice on it, was once wrong."""

import pytest
from pytest import approx

import forecast_skill
from tests.support.checkouts import Checkout

FIGURES = "SELECT question_id, probability FROM skill.ensemble_forecast"


def checked(db, case):
    db.load_case(case)
    db.check()
    return dict(db.rows(FIGURES))


def test_a_calibrated_member_that_answers_alone_is_not_sharpened(db):
    assert 0.75 < checked(db, "lone_member_extremised")["alone"] < 0.83
    assert db.value("SELECT sharpness FROM skill.ensemble_fit") > 2


@pytest.mark.slow
def test_a_fit_of_the_last_release_serves_until_the_next_check(server):
    release = Checkout.of_release("0005")
    with server.after(release.install) as db:
        db.case("lone_member_extremised")
        for name in "abc":
            db.forecast(name, "all", 0.6, None, status="open", made=None, resolved=None)
        release.run(db, "check")
        before = dict(db.rows(FIGURES))
        db.run("upgrade")
        assert before["alone"] > 0.95
        assert dict(db.rows(FIGURES)) == approx({"alone": 0.8, "all": before["all"]})


def test_a_rare_risk_is_published_as_rare(db):
    figures = checked(db, "rare_clip")
    assert 0.00005 < figures["meteor"] < 0.0005 < figures["m2"]
    assert figures["sure"] > 0.9995


def test_copies_do_not_silence_the_source_that_knows_something_else(db):
    weight = "SELECT weight FROM skill.ensemble_weights WHERE forecaster = 'x'"
    beside_copies = checked(db, "copies_silence")["new"], db.value(weight)
    db.execute("DELETE FROM forecast_resolution WHERE forecaster LIKE 'c_'")
    db.execute("DELETE FROM skill._standing WHERE forecaster LIKE 'c_'")
    db.check()
    figure = db.value("SELECT probability FROM skill.ensemble_forecast")
    assert beside_copies == approx((figure, db.value(weight)), rel=1e-4)
    assert db.value(weight) == approx(0.184, abs=0.001)


def test_an_overconfident_agent_is_named_as_such_and_so_are_the_questions_it_leaves_bare(db):
    db.load_case("overconfident_agent")
    assert "questions_without_figure: 201, 202" in db.run("check", "--quiet").stderr
    assert db.run("check", "--quiet").output == ""
    probes = {row["probe"]: row["value"] for row in db.json("health", "--quiet", expect=1)}
    assert probes["questions_without_figure"] == 5

    row = db.row("SELECT * FROM skill.recalibration('agent')")
    assert (row.diagnosis, row.slope) == ("overconfident", approx(0.29, abs=0.005))
    assert row.skill < 0 < row.recalibrated_skill
    assert "It is overconfident, and a correction would raise" in db.check()["agent"].reason
    assert "skill.recalibrated(probability, 0.288, -0.384)" in db.run("explain", "agent").stdout


def test_a_short_record_of_equal_bots_lets_hardly_any_go(db):
    db.load_case("contribution_equal_bots")
    keeps = [row["keep"] for row in db.json("contribution")]
    assert keeps.count(False) <= 2
    assert keeps.count(None) >= 7


def test_a_source_on_trial_is_judged_on_the_questions_that_it_answered(db):
    db.load_case("vendor_trial")
    vendor = forecast_skill.contribution(db.url)[0]
    assert (vendor.forecaster, vendor.n, vendor.adds) == ("vendor", 30, approx(4 * 0.0051, rel=0.1))


def test_the_best_in_hindsight_may_have_skipped_a_fifth(db):
    db.load_case("best_in_hindsight")
    best = forecast_skill.replay(db.url, ensembles=True)[-1]
    assert (best.ensemble, best.forecaster, best.n) == ("best_in_hindsight", "ana", 100)

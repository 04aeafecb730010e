"""Each analysis against the same forecasts laid out day by day."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.metrics import log_loss
from statsmodels.stats.proportion import proportion_confint

from tests.support.updates import Update, by_question, day_by_day, generated, together, write

UPDATES = generated(3, questions=60)


@pytest.fixture(scope="module")
def days():
    return day_by_day(UPDATES)


@pytest.fixture
def office(db):
    write(db, UPDATES)
    db.execute("UPDATE forecast_resolution SET topic = right(question_id, 1)")
    db.policy(forecast="average", min_questions=5)
    return db


@pytest.mark.parametrize("reference", ["own", "pooled", "known"])
def test_slices_and_the_adjustment_weigh_the_time_that_is_covered(office, days, reference):
    office.policy(reference=reference)
    questions = by_question(days, reference)
    fair, whole = questions[questions.forecaster == "fair"], office.leaderboard()["fair"]

    gains = office.rows("SELECT question_id, gain FROM skill.best_and_worst('fair', 100)")
    assert dict(gains) == approx(dict(zip(fair.question, fair.reference - fair.loss, strict=True)))

    topic = office.leaderboard("topic => '3', min_questions => 1")["fair"]
    query = (
        "SELECT brier, skill FROM skill.skill_by_topic WHERE forecaster = 'fair' AND topic = '3'"
    )
    assert office.row(query) == approx((topic.brier, topic.skill))

    months = office.rows("SELECT * FROM skill.skill_over_time('fair')")
    february = office.leaderboard("since => '2020-02-01Z', until => '2020-03-01Z'")["fair"]
    assert (months[1].brier, months[1].skill) == approx((february.brier, february.skill))
    assert (months[-1].cumulative_brier, months[-1].cumulative_skill) == approx(
        (whole.brier, whole.skill)
    )

    # In the time that a source did not cover, it loses the mean of its question.
    sums = questions.groupby("question")[["covered_loss", "covered"]].transform("sum")
    mean = sums.covered_loss / sums.covered
    questions["loss"] = questions.covered_loss + (1 - questions.covered) * mean
    fit = sm.formula.ols("loss ~ 0 + forecaster + question", questions).fit().params
    adjusted = {row.forecaster: row for row in office.rows("TABLE skill.adjusted_leaderboard")}
    assert adjusted["fair"].time_covered == approx(whole.time_covered)
    assert adjusted["fair"].adjusted_brier - adjusted["sharp"].adjusted_brier == approx(
        fit["forecaster[fair]"] - fit["forecaster[sharp]"]
    )


def test_calibration_weighs_each_forecast_by_its_time_and_each_question_once(office, days):
    fair = days[days.forecaster == "fair"]
    bins = fair.groupby(np.minimum(fair.probability * 4 // 1, 3))
    for found, (_, rows) in zip(
        office.rows("SELECT * FROM skill.calibration('fair', 4)"), bins, strict=True
    ):
        said, rate = (np.average(rows[x], weights=rows.share) for x in ("probability", "outcome"))
        weights = rows.groupby("question").share.sum()
        n = weights.sum() ** 2 / (weights**2).sum()
        interval = proportion_confint(rate * n, n, method="wilson")
        assert found[3:] == approx((len(weights), said, rate, *interval), abs=1e-6)


def test_the_decomposition_adds_up_to_the_brier(office):
    # Even where a source's rows disagree on the outcome.
    office.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE id % 11 = 0")
    board = office.leaderboard()
    for row in office.rows("TABLE skill.decomposition"):
        ranked = board.pop(row.forecaster)
        assert (row.n, row.brier, row.uncertainty) == approx(
            (ranked.n, ranked.brier, ranked.reference_brier)
        )
        assert row.reliability - row.resolution + row.uncertainty == approx(row.brier)
    assert not board


def test_the_log_score_is_of_each_forecast_not_of_their_mean(office, days):
    fair, questions = (
        days[days.forecaster == "fair"],
        by_question(days).query("forecaster == 'fair'"),
    )
    own = log_loss(fair.outcome, fair.probability.clip(1e-6, 1 - 1e-6), sample_weight=fair.share)
    covered, in_all = (
        log_loss(questions.outcome, questions.rate, sample_weight=weights, normalize=False)
        for weights in (questions.covered, questions.time)
    )
    time = fair.share.sum()
    expected = len(questions), own, covered / time, (covered - own * time) / in_all
    found = office.row("SELECT * FROM skill.log_scores WHERE forecaster = 'fair'")
    assert found[1:5] == approx(expected, abs=1e-5)


def test_a_comparison_uses_only_the_time_in_which_both_stood(office, days):
    both = together(days, "sharp", "fair")
    fit = sm.WLS(both.loss - both.loss_b, np.ones(len(both)), both.share).fit(
        cov_type="cluster", cov_kwds={"groups": both.due}
    )
    found = office.row("SELECT * FROM skill.compare('sharp', 'fair')")
    assert (found.n, found.clusters) == (both.question.nunique(), both.due.nunique())
    assert found.brier_a == approx(np.average(both.loss, weights=both.share))
    assert (found.difference, found.std_error) == approx((*fit.params, *fit.bse))
    pair = office.row("SELECT * FROM skill.head_to_head WHERE a = 'sharp' AND b = 'fair'")
    assert pair.p_value == approx(found.p_value)


def test_equal_shares_of_time_lose_no_degree_of_freedom_to_rounding(db):
    db.policy(forecast="average")
    write(
        db,
        (
            Update(name, f"q{k}", p * k / 30, True, k + made, k + 7)
            for k in range(30)
            for name, made, p in [("a", 0, 1), ("b", 2.3, 0.5)]
        ),
    )
    assert db.value("SELECT df FROM skill.compare('a', 'b')") == 29

"""What is wrong with a source's probabilities, and what correcting them would gain."""

import numpy as np
import psycopg
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit, logit
from scipy.stats import t

from tests.support import bots
from tests.support.choices import Pick
from tests.support.choices import write as write_picks
from tests.support.office import day
from tests.support.records import GOOD, record
from tests.support.updates import day_by_day, generated, write

CORRECTED = """
    SELECT question_id, forecast_at, probability, corrected, outcome, share
    FROM skill._corrected(skill._amended_policy('{}'), ARRAY[%s]) ORDER BY 1, 2"""


def office(db, distort, n=300, seed=0):
    generator = np.random.default_rng(seed)
    truth = generator.normal(-0.3, 1.2, n)
    said, outcomes = expit(distort(truth)), generator.random(n) < expit(truth)
    db.answer("agent", said, outcomes)
    return said, outcomes


def fitted(db, name="agent"):
    return db.row("SELECT * FROM skill.recalibration(%s)", name)


@pytest.mark.parametrize(
    ("distort", "diagnosis", "words"),
    [
        (lambda x: x, "calibrated", "no clear fault"),
        (lambda x: 2.5 * x, "overconfident", "It is overconfident"),
        (lambda x: 0.4 * x, "timid", "It is timid"),
        (lambda x: x + 0.8, "leans_yes", "It leans to YES"),
        (lambda x: x - 0.8, "leans_no", "It leans to NO"),
        (lambda x: -x, "inverted", "It is the wrong way round"),
    ],
)
def test_slope_and_shift_are_those_of_statsmodels(db, distort, diagnosis, words):
    said, outcomes = office(db, distort)
    model = sm.Logit(outcomes, sm.add_constant(logit(said)))
    plain, robust = model.fit(disp=False), model.fit(disp=False, cov_type="HC0")
    margin = t.ppf(0.975, 299) * max(plain.bse[1], robust.bse[1] * (300 / 299) ** 0.5)

    row = fitted(db)
    assert (row.n, row.shift, row.slope) == approx((300, *plain.params))
    assert (row.slope_low, row.slope_high) == approx((row.slope - margin, row.slope + margin))
    assert (row.lean, row.diagnosis) == (approx(np.mean(said - outcomes)), diagnosis)
    assert row.skill == approx(db.leaderboard()["agent"].skill)
    assert (row.recalibrated_skill > row.skill) == (diagnosis != "calibrated")

    page = db.run("explain", "agent").stdout
    assert words in page
    assert ("skill.recalibrated(probability" in page) == (diagnosis != "calibrated")


def test_each_update_weighs_as_long_as_it_stood(db):
    write(db, updates := generated(0, questions=80))
    days = day_by_day(updates).query("forecaster == 'fair'")
    design = sm.add_constant(logit(days.probability.to_numpy(float).clip(1e-6, 1 - 1e-6)))
    model = sm.GLM(
        days.outcome.astype(float), design, sm.families.Binomial(), var_weights=days.share
    )
    row = fitted(db, "fair")
    assert (row.shift, row.slope) == approx(tuple(model.fit().params))


def test_questions_of_one_event_count_as_one_result(db):
    said, outcomes = bots.forecasts(0, 60, bots=2)
    bots.fill(db, said, outcomes)
    once = fitted(db, "bot_01")
    db.execute("TRUNCATE forecast_resolution")
    bots.fill(db, {name: own.repeat(5, 1) for name, own in said.items()}, outcomes.repeat(5, 1))
    row = fitted(db, "bot_01")
    assert (row.n, row.slope) == (5 * once.n, approx(once.slope))
    assert row.slope_high - row.slope == approx(once.slope_high - once.slope, rel=0.2)


def test_changing_a_later_outcome_changes_no_earlier_corrected_forecast(db):
    write(db, generated(1, questions=90))
    before, cut = db.rows(CORRECTED, "fair"), day(50)
    db.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE resolved_at > %s", cut)
    pairs = zip(before, db.rows(CORRECTED, "fair"), strict=True)
    moved = [row.forecast_at for row, now in pairs if row.corrected != now.corrected]
    assert min(moved) > cut
    assert any(row.corrected != row.probability for row in before if row.forecast_at <= cut)


@pytest.mark.parametrize("unbound", ["topic=", "forecast_at=", "resolved_at=", "both"])
def test_no_question_corrects_itself_whatever_times_are_missing(db, unbound):
    _, outcomes = office(db, lambda x: 2.5 * x, n=100)
    db.run("bind", *(["forecast_at=", "resolved_at="] if unbound == "both" else [unbound]))
    before = db.rows(CORRECTED, "agent")
    loss = np.mean([(row.corrected - row.outcome) ** 2 for row in before])
    assert fitted(db).recalibrated_skill == approx(1 - loss / outcomes.var())
    db.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE question_id = 'q000050'")
    moved = [
        a.corrected != b.corrected for a, b in zip(before, db.rows(CORRECTED, "agent"), strict=True)
    ]
    assert (moved[50], any(moved)) == (False, True)


def test_rows_without_a_question_or_a_time_are_corrected_about_as_well(db):
    office(db, lambda x: 3 * x)
    before = fitted(db)
    db.run("bind", "question=", "forecast_at=", "resolved_at=")
    row = fitted(db)
    assert (row.n, row.slope) == (300, approx(before.slope))
    assert row.recalibrated_skill == approx(before.recalibrated_skill, abs=0.03)


def test_a_reinstated_source_is_diagnosed_on_its_fresh_record(db):
    office(db, lambda x: -x)
    assert (db.check()["agent"].standing, fitted(db).diagnosis) == ("retired", "inverted")
    db.run("source", "reinstate", "agent", "--reason", "A sign was wrong.")
    office(db, lambda x: x, n=100, seed=1)
    row = fitted(db)
    assert (row.n, row.diagnosis, row.skill) == (
        100,
        "calibrated",
        approx(db.check()["agent"].skill),
    )


def test_no_correction_is_advised_that_would_have_done_harm(db):
    """A few misses at 0 and 1 pull the slope down."""
    said, outcomes = office(db, lambda x: x)
    db.answer("agent", [1, 0] * 40, [0, 1, 0, 1] + [1, 0] * 38)
    db.answer("agent", said, outcomes)
    page = " ".join(db.run("explain", "agent").stdout.split())
    assert "It is overconfident" in page
    assert "So leave it as it is" in page
    assert "skill.recalibrated" not in page


def test_what_cannot_be_fitted_has_no_slope_and_no_verdict_on_one(db):
    db.answer("perfect", *record(GOOD, 60))
    db.answer("short", [0.9, 0.2, 0.8, 0.1], [True, True, False, False], apart=True)
    db.answer("constant", 0.9, [k % 2 for k in range(60)], apart=True)
    db.answer("certain", [0, 1, 1, 1, 0, 0] * 20, [0, 1, 1, 0, 0, 1] * 20, apart=True)
    write_picks(db, Pick("chooser", "pick", {"A": 0.5, "B": 0.5}, winner="A"))
    found = {
        name: fitted(db, name) for name in ("perfect", "short", "constant", "certain", "chooser")
    }
    assert {name: (row.n, row.slope is None, row.diagnosis) for name, row in found.items()} == {
        "perfect": (60, True, None),
        "short": (4, False, None),
        "constant": (60, True, "leans_yes"),
        "certain": (120, False, "overconfident"),
        "chooser": (0, True, None),
    }
    certain = found["certain"]
    corrected = "SELECT skill.recalibrated(1, %s, %s)"
    assert db.value(corrected, certain.slope, certain.shift) == approx(2 / 3)
    for name in found:
        assert "None" not in db.run("explain", name).stdout


def test_the_formula_and_what_it_refuses(db):
    query = "SELECT skill.recalibrated(%s::float8, %s::float8, %s::float8)"
    assert db.value(query, 0.9, 0.5, -0.2) == approx(expit(0.5 * logit(0.9) - 0.2))
    assert 0 < db.value(query, 0, 1000, 0) < db.value(query, 1, 1000, 0) < 1
    assert db.value(query, None, 1, 0) is None
    for arguments in [(70, 1, 0), ("nan", 1, 0), (0.5, "nan", 0), (0.5, 1, "-inf")]:
        with pytest.raises(psycopg.errors.InvalidParameterValue):
            db.value(query, *arguments)
    with pytest.raises(psycopg.Error, match="no source"):
        fitted(db, "nobody")


def test_a_verdict_says_so_once_and_only_where_a_correction_would_help(db):
    db.policy(resamples=100, final="always")
    _, outcomes = office(db, lambda x: 8 * x, seed=1)
    db.answer("noise", np.random.default_rng(0).random(300), outcomes)
    db.answer("banned", 0.9 * outcomes.round(), outcomes)
    db.run("source", "retire", "banned", "--reason", "It costs too much.")
    for _ in range(2):
        judged = db.check()
        assert judged["agent"].skill < 0
        assert judged["agent"].reason.count("It is overconfident, and a correction") == 1
        assert "correction" not in judged["noise"].reason + judged["banned"].reason
    assert "overconfident" in db.history("agent")[0].reason


@pytest.mark.slow
def test_a_correction_is_advised_only_for_a_gain_that_would_show(db):
    generator = np.random.default_rng(0)
    truth = generator.normal(0, 1.5, 800)
    outcomes = generator.random(800) < expit(truth)
    names = [f"times {factor:.2f}" for factor in np.arange(1.3, 2.2, 0.05)]
    for name in names:
        db.answer(name, expit(float(name.split()[1]) * truth), outcomes)
    rows = db.rows("SELECT * FROM skill._recalibrations(skill._amended_policy('{}'), %s)", names)
    gains = {None: [], "overconfident": []}
    for row in rows:
        if row.diagnosis == "overconfident":
            gains[row.mendable].append(row.recalibrated_skill - row.skill)
    assert 0.014 < max(gains[None]) <= 0.02 < min(gains["overconfident"]) < 0.026

import math
from functools import partial
from statistics import NormalDist, fmean

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from forecast_skill.demo import gold
from forecast_skill.judging.blocks import t_bound
from forecast_skill.judging.evidence import in_usual_losses
from tests.studies import series_rules
from tests.support.office import day
from tests.support.prices import check, predict, weights
from tests.support.series_kinds import KINDS


def test_prophet_on_gold(db):
    predict(db, "prophet", 17.6, 50)
    predict(db, "arima", 2.0, 50)
    verdict = check(db)["prophet"]
    assert db.row(
        "SELECT round(skill::numeric, 2)::float8, beats_naive FROM skill.series_leaderboard "
        "WHERE forecaster = 'prophet'"
    ) == (-4.87, False)
    assert (verdict.standing, verdict.final) == ("retired", True)
    assert weights(db) == {"arima": 1, "prophet": 0}
    assert db.history("prophet")[0].series == "gold"
    assert db.rows("SELECT * FROM skill.standing") == []


@pytest.mark.classic
def test_each_series_is_judged_apart(db):
    predict(db, "a", 6, 30)
    predict(db, "a", 1, 30, series="oil")
    assert (check(db)["a"].standing, check(db, "oil")["a"].standing) == ("shadow", "promoted")


def test_an_origin_counts_once_all_its_horizons_have_resolved(db):
    predict(db, "a", 1, 30, horizons=(1, 2, 3))
    db.execute("UPDATE skill.series_forecast SET actual = NULL WHERE target_at > %s", day(26))
    assert check(db)["a"].reason.startswith("It has 24 of the 25 resolved origins")


def test_the_window_takes_only_forecasts_that_do_not_overlap(db):
    predict(db, "a", lambda k: 6 if k % 2 == 0 else 1, 98, horizons=(2,))
    predict(db, "a", 1, 98, horizons=(3,))
    assert check(db)["a"].window_skill is None
    predict(db, "a", 6, 1, horizons=(2,), first=98)
    assert check(db)["a"].window_skill == approx(-1)


def test_the_interval_is_students_t_on_blocks_of_the_longest_horizon(db):
    errors = np.random.default_rng(0).uniform(1, 4, 40)
    predict(db, "a", errors.item, 40, horizons=(1, 5))
    blocks = 1 - errors.reshape(8, 5).mean(axis=1) / 3
    verdict = check(db)["a"]
    expected = stats.ttest_1samp(blocks, 0).confidence_interval()
    assert (verdict.skill_low, verdict.skill_high) == approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.9999])
def test_t_bounds_are_those_of_the_closed_forms(confidence):
    # With one degree of freedom t is Cauchy's distribution, and with very many the normal.
    assert t_bound(confidence, 1) == approx(math.tan(math.pi * confidence / 2))
    assert t_bound(confidence, 2) == approx(confidence * math.sqrt(2 / (1 - confidence**2)))
    assert t_bound(confidence, 10**7) == approx(NormalDist().inv_cdf((1 + confidence) / 2), 1e-5)


@pytest.mark.parametrize(
    ("confidence", "freedom", "bound"),
    [(0.5, 4, 0.741), (0.95, 4, 2.776), (0.999, 4, 8.610), (0.95, 30, 2.042), (0.999, 30, 3.646)],
)
def test_t_bounds_are_those_of_the_printed_tables(confidence, freedom, bound):
    assert t_bound(confidence, freedom) == approx(bound, abs=0.0005)


@pytest.mark.classic
@pytest.mark.parametrize(("origins", "standing"), [(49, "probation"), (50, "promoted")])
def test_promotion_needs_five_blocks(db, origins, standing):
    predict(db, "a", 1, origins, horizons=(1, 10))
    assert check(db)["a"].standing == standing


@pytest.mark.classic
def test_evidence_bets_once_on_each_origin_that_does_not_overlap(db):
    predict(db, "a", 6, 30, horizons=(1, 3))
    predict(db, "copycat", -3, 30, horizons=(1, 3))
    # The first of the ten gives the unit: eight times the random walk's error.
    share = (6 - 3) / (8 * 3)
    expected = fmean(math.pow(1 + stake * share, 9) for stake in (0.05, 0.1, 0.2, 0.4, 0.8))
    assert {name: v.evidence for name, v in check(db).items()} == approx(
        {"a": expected, "copycat": 1}
    )


def test_overrides_apply_to_one_series_or_to_all(db):
    for series in ("gold", "oil"):
        predict(db, "a", 1, 30, series=series)
    db.run("source", "retire", "a", "--series", "oil", "--reason", "bad feed")
    assert (check(db)["a"].standing, check(db, "oil")["a"].standing) == ("promoted", "retired")
    refusal = db.run("source", "pin", "a", "--series", "oyl", "--reason", "x", expect=1).stderr
    assert "The nearest names are: oil" in refusal

    db.run("source", "reinstate", "a", "--reason", "repaired")
    predict(db, "a", 1, 5, series="oil", first=30)
    assert (check(db)["a"].n, check(db, "oil")["a"].n) == (30, 5)

    db.run("source", "retire", "a", "--reason", "withdrawn")
    predict(db, "a", 1, 30, series="tin")
    assert check(db, "tin")["a"].final


def test_health_counts_a_negative_model_that_is_in_use(db):
    predict(db, "prophet", 17.6, 50)
    db.run("check")
    assert db.json("health")[0]["value"] == 0
    db.run("source", "register", "prophet", "--kind", "model", "--in-use")
    probe = db.json("health", expect=2)[0]
    assert (probe["value"], probe["detail"].split(";")[0]) == (1, "prophet (gold -4.867)")


def test_health_doubts_a_final_retirement_after_actuals_are_corrected(db):
    predict(db, "a", 17.6, 50)
    assert check(db)["a"].final
    db.execute("UPDATE skill.series_forecast SET actual = 117")
    db.run("check")
    assert "a on gold" in db.run("health", expect=1).stdout


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["literal", "steady"])
def test_a_model_as_good_as_the_random_walk_is_seldom_ended(rules):
    make = partial(series_rules.overlapping, nights=200)
    found = series_rules.summary([series_rules.career(make, k, rules=rules) for k in range(20)])
    assert found["final"][0] <= 0.05 < found["out"][0]


@pytest.mark.parametrize("kind", KINDS)
def test_three_times_the_walks_error_is_soon_out_and_then_retired(kind):
    first = series_rules.career(partial(series_rules.one_step, kind, -2), 0, resamples=100)
    assert first["out"] <= 30
    assert first["retired"] <= 100


def test_a_gain_counts_in_full_and_a_loss_as_one_unit_at_most():
    excess, repeats = in_usual_losses(np.array([0, 9, 99, 0]), np.array([0, 1, 1, 32.0]))
    assert (excess * repeats).tolist() == [0, 0, 1, -4]


def test_a_lucky_record_of_rare_wins_is_not_promoted(db):
    """Four wins say little, though the interval around the ratio that was seen is narrow."""
    write = partial(gold.write, db.connection)
    write(("a", "gold", 1, day(k), day(k + 1), 100 - (k % 10 == 5), 100.01, 100) for k in range(40))
    verdict = check(db)["a"]
    assert (verdict.standing, verdict.skill) == ("probation", approx(0.9))
    assert verdict.skill_low > 0.7


def test_a_final_retirement_outlasts_a_new_scale_and_a_laxer_policy(db):
    predict(db, "a", 17.6, 50)
    assert check(db)["a"].final
    gold.write(db.connection, [("b", "gold", 1, day(60), day(61), 900, 900, 900)])
    db.policy(final="never")
    assert check(db)["a"].final


def test_under_the_steady_rules_the_demos_prophet_is_out(db):
    db.policy(rules="steady")
    gold.write(db.connection, gold.forecasts(weeks=120))
    verdicts = check(db)
    assert (verdicts["prophet"].standing, verdicts["prophet"].final) == ("retired", True)
    assert "worse than the random walk" in verdicts["prophet"].reason
    assert weights(db)["prophet"] == 0 < weights(db)["arima"]


def test_the_steady_rules_count_blocks_and_see_a_window(db):
    db.policy(rules="steady", final="never")
    predict(db, "few", 1, 99, horizons=(1, 5))
    predict(db, "enough", 1, 100, horizons=(1, 5))
    predict(db, "turned", lambda k: 1 if k < 400 else 3.1, 450)
    errors = np.random.default_rng(0).uniform(1, 4, 8)
    predict(db, "blocky", lambda k: errors[k // 5], 40, horizons=(1, 5))
    verdicts = check(db)
    assert "20 blocks as long as its longest horizon, and it has 19" in verdicts["few"].reason
    assert verdicts["enough"].standing == "promoted"
    assert verdicts["turned"].standing == "shadow"
    assert (
        "trails the random walk by more than luck explains (skill -0.033"
        in verdicts["turned"].reason
    )
    expected = stats.ttest_1samp(1 - errors / 3, 0).confidence_interval()
    assert verdicts["blocky"].skill_low == approx(expected.low, abs=1e-5)


def test_the_window_ignores_a_stray_horizon_and_one_that_was_dropped(db):
    predict(db, "stray", 6, 100, horizons=(2,))
    predict(db, "stray", 1, 1, horizons=(1,), first=99)
    predict(db, "moved", 6, 60, horizons=(1,))
    predict(db, "moved", 1, 100, horizons=(2,), first=60)
    assert {name: v.window_skill for name, v in check(db).items()} == approx(
        {"stray": -1, "moved": 2 / 3}
    )

import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from forecast_skill.demo.gold import write
from tests.studies import gold_weights
from tests.support.office import ROOT, day
from tests.support.prices import check, predict, weights


def say(db, model, predicted, made=99, last=100):
    write(db.connection, [(model, "gold", 100 - made, day(made), day(100), last, predicted, None)])


def published(db):
    query = "SELECT members, mean_predicted, weighted_predicted FROM skill.series_ensemble_forecast"
    return db.rows(query)


def manuals_mix():
    (lines,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/series.md").read_text(), re.DOTALL)
    engine = {}
    exec(lines, engine)
    return engine["mix"]


def three_models(db):
    for model, error in {"arima": 1, "holt_winters": 2, "prophet": 17.6}.items():
        predict(db, model, error, 30)
    check(db)


def test_the_random_walk_takes_over_when_every_model_is_negative(db):
    predict(db, "a", 6, 30)
    predict(db, "a", 1, 30, series="oil")
    assert weights(db, "oil") == {"a": 0, "random_walk": 1}
    check(db)
    assert (weights(db), weights(db, "oil")) == ({"a": 0, "random_walk": 1}, {"a": 1})
    say(db, "a", 150, last=101)
    assert published(db) == [(0, 101, 101)]


def test_the_random_walk_keeps_what_the_models_have_not_earned(db):
    errors = {"lucky": [0.5, 4.5], "luckier": [0.2, 4.4]}
    for model, pair in errors.items():
        predict(db, model, np.tile(pair, 20).item, 40)
    check(db)
    skills = 1 - np.tile(errors["luckier"], 20) / 3
    earned = 0.7 * skills.mean() / (stats.t.ppf(0.975, 39) * stats.sem(skills))
    right = {"lucky": earned * 5 / 12, "luckier": earned * 7 / 12, "random_walk": 1 - earned}
    assert 0.5 < earned < 0.9
    assert weights(db) == approx(right)

    say(db, "lucky", 110)
    alone = 100 + 10 * right["lucky"] / (1 - right["luckier"])
    assert published(db) == [approx((1, 110, alone))]
    assert manuals_mix()(db.connection, "gold", {"lucky": 110}, 100) == approx(alone)

    db.run("source", "pin", "lucky", "--reason", "trusted")
    assert weights(db)["lucky"] == approx(5 / 12)


def test_an_open_target_mixes_each_members_latest_forecast(db):
    three_models(db)
    assert weights(db) == approx({"arima": 2 / 3, "holt_winters": 1 / 3, "prophet": 0})
    say(db, "prophet", 500)
    say(db, "arima", 90, made=98)
    say(db, "arima", 103)
    say(db, "arima", 999, made=100)
    assert published(db) == [approx((1, 103, 103))]
    say(db, "holt_winters", 106)
    assert published(db) == [approx((2, 104.5, 104))]

    db.execute("SELECT skill.record_actual('gold', %s, 104)", day(100))
    say(db, "latecomer", 104)
    assert published(db) == []


def test_the_lines_in_the_manual_mix_an_engines_predictions(db):
    mix = manuals_mix()
    predictions = {"arima": 103, "holt_winters": 106, "prophet": 500}

    assert mix(db.connection, "gold", predictions, last_observed=100) == 100
    three_models(db)
    assert mix(db.connection, "gold", predictions, last_observed=100) == approx(104)
    assert mix(db.connection, "gold", {"holt_winters": 106}, 100) == approx(106)


@pytest.mark.slow
def test_learnt_weights_beat_the_fixed_ones_on_generated_prices(db):
    errors = gold_weights.mean_errors(db, weeks=60, seed=0)
    assert errors["learnt"] < errors["random_walk"] < errors["fixed"]

"""Questions that turn on one event are one more grouping for every interval, test and verdict."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import forecast_skill
from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.judging.scored import Scored
from tests.analysis.test_compare import clustered, compare
from tests.studies import worth
from tests.support.readings import fill, readings
from tests.support.records import BAD, record
from tests.support.shared_data import read_frame


def in_events(db, size):
    db.execute("UPDATE forecast_resolution SET event = right(question_id, 6)::integer / %s", size)


@pytest.mark.parametrize("preset", ["recommended", "classic"])
def test_many_questions_on_few_events_earn_no_promotion(db, preset):
    db.run("policy", "use", preset)
    db.load_case("one_event_many_questions")
    checked, live = db.check()["owl"], db.leaderboard()["owl"]
    assert (checked.standing, checked.skill) == ("probation", approx(0.52, abs=5e-4))
    assert max(checked.skill_low, live.skill_low) < 0
    assert ("needs 20 events, and it has 4" in checked.reason) == (preset == "recommended")
    assert {row.standing for row in forecast_skill.replay(db.url)} == {"probation"}
    db.run("bind", "event=")
    assert db.check()["owl"].standing == "promoted"


def test_a_single_event_gives_no_interval_and_fires_no_rule(db):
    db.answer("owl", *record(BAD, 60))
    in_events(db, 60)
    checked, live = db.check()["owl"], db.leaderboard()["owl"]
    assert (checked.skill_high, checked.window_high, live.skill_high) == (None, None, None)
    assert (checked.standing, checked.evidence < 3) == ("shadow", True)
    db.run("bind", "event=")
    assert db.check()["owl"].final


@pytest.mark.slow
def test_with_one_question_an_event_nothing_changes(db):
    fill(db)

    def figures():
        verdicts = [vars(row) | {"checked_at": None} for row in forecast_skill.check(db.url)]
        kept = {query: rows for query, rows in readings(db).items() if "(" in query}
        return verdicts, kept, forecast_skill.contribution(db.url), forecast_skill.replay(db.url)

    before = figures()
    db.execute("UPDATE forecast_resolution SET event = question_id")
    assert figures() == before


@pytest.mark.slow
@pytest.mark.parametrize("forecast", ["average", "latest"])
def test_the_superforecasters_intervals_are_those_of_statsmodels_by_event(db, forecast):
    db.policy(forecast=forecast)
    db.load("forecastbench_supers.csv.gz")
    events = read_frame("forecastbench_supers.csv.gz")[["question_id", "event"]].drop_duplicates()
    frame, expected = pd.DataFrame(db.rows("TABLE skill.scored")).merge(events), {}
    for name, own in frame[frame.forecaster.isin(db.leaderboard())].groupby("forecaster"):
        naive = (np.average(own.outcome, weights=own.time_covered) - own.outcome) ** 2
        loss = own.time_covered * own.loss + (1 - own.time_covered) * naive
        ratio = loss.sum() / naive.sum()
        residuals = ((loss - ratio * naive) / naive.mean()).to_numpy(float)
        expected[name] = 1 - ratio + clustered(residuals, own.event.factorize()[0]).conf_int()[0]

    for board in (db.check(), db.leaderboard()):
        misses = [
            abs([row.skill_low, row.skill_high] - expected[name]).max() / np.ptp(expected[name])
            for name, row in board.items()
            if row.n >= 25
        ]
        print(f"{len(misses)} sources; the median is off by {np.median(misses):.1%} of its width")
        assert len(misses) == 40
        assert np.median(misses) < 0.15


@pytest.mark.slow
@pytest.mark.parametrize("bound", [[], ["event="], ["event=", "resolved_at="]])
def test_the_live_interval_has_the_checks_standard_error(db, bound):
    db.load("forecastbench_supers.csv.gz")
    db.run("bind", *bound)
    with Database.open(db.url) as database, database.transaction():
        policy = Policy.load(database)
        records = Scored.read(database, policy).records
    query = """
        SELECT forecaster, (spread).error FROM skill._board(skill._amended_policy('{}'))
        WHERE n >= 25"""
    errors = {
        name: own.figures(policy).record.error for name, own in records.items() if len(own) >= 25
    }
    assert dict(db.rows(query)) == approx(errors)


@pytest.mark.slow
def test_intervals_on_ten_thresholds_an_event_hold_the_true_skill(db):
    worth.thresholds(db, runs=60, events=20)
    assert min(worth.coverage(db)) >= 0.9


def test_a_comparison_goes_by_events_where_they_give_the_larger_error(db):
    errors = np.repeat(np.random.default_rng(0).uniform(0.1, 0.6, 12), 5)
    db.answer("a", *record(errors, 60))
    db.answer("b", *record([0.4], 60))
    by_day = compare(db, "a", "b")
    in_events(db, 5)
    fit, row = clustered(errors**2 - 0.16, np.arange(60) // 5), compare(db, "a", "b")
    assert (row.clustered_by, row.clusters) == ("event", 12)
    assert (row.low, row.high, row.p_value) == approx((*fit.conf_int()[0], *fit.pvalues))
    assert (compare(db, "a", "b", "event"), compare(db, "a", "b", "day")) == (row, by_day)
    assert db.value("SELECT p_value FROM skill.head_to_head") == approx(row.p_value)


def test_calibration_takes_an_event_as_one_observation(db):
    db.answer("owl", 0.5, np.arange(60) // 5 % 2)
    db.answer("fox", 0.5, np.arange(12) % 2, apart=True)
    in_events(db, 5)
    db.execute("UPDATE forecast_resolution SET event = '' WHERE forecaster = 'fox'")
    query = "SELECT rate_low, rate_high FROM skill.calibration(%s)"
    assert db.row(query, "owl") == approx(db.row(query, "fox"))

"""The published figure on choice questions: live, on the record and in replay."""

import json
import math

import pytest
from pytest import approx
from scipy.special import expit, logit

import forecast_skill
from tests.support import choices, updates
from tests.support.choices import Pick, as_two_options, loss, write
from tests.support.office import day
from tests.support.records import GOOD, record

ABC = {"A": 0.5, "B": 0.3, "C": 0.2}


@pytest.fixture
def db(db):
    db.policy(newcomers="admit", resamples=1000)
    return db


def figures(db, question="q"):
    query = "SELECT option, probability FROM skill.choice_ensemble_forecast WHERE question_id = %s"
    return dict(db.rows(query, question))


def members(db):
    return db.value("SELECT DISTINCT members FROM skill.choice_ensemble_forecast")


@pytest.mark.classic
def test_it_mixes_each_members_latest_whole_forecast_by_weight(db):
    db.answer("good", *record(GOOD, 50))
    db.answer("fair", *record([0.4], 50))
    db.check()
    write(db, Pick("good", "q", {"A": 1}), Pick("good", "q", {"A": 0.495, "B": 0.495}, made=1))
    write(db, Pick("fair", "q", ABC), Pick("fair", "q", {"C": 0.6}, made=1))
    assert members(db) == 2
    assert figures(db) == approx({"A": 0.5, "B": 0.64 * 0.5 + 0.36 * 0.3, "C": 0.36 * 0.2})


@pytest.mark.classic
@pytest.mark.parametrize(
    "picks",
    [
        [Pick("owl", "q", {"A": 0.4, "D": 0.3})],
        [Pick("owl", "q", {"A": 1, "D": 99})],
        [Pick("owl", "q", {"A": 0.5, "D": 0.25}), Pick("owl", "q", {"D": 0.25})],
        [Pick("owl", "q", {"A": 0.5, "D": 0.5}, made=2, closes=1)],
        [Pick(None, "q", {"A": 0.5, "D": 0.5})],
    ],
    ids=["sum", "range", "repeat", "closed", "no name"],
)
def test_a_forecast_that_is_not_valid_adds_neither_a_figure_nor_an_option(db, picks):
    write(db, *picks)
    assert (members(db), figures(db)) == (0, {"A": None, "D": None})
    assert db.value("SELECT skill.publish()") == 0
    write(db, Pick("fox", "q", ABC | {"E": None}))
    assert (members(db), figures(db)) == (1, approx(ABC | {"E": 0}))


def test_a_newcomer_and_then_a_reference_stand_in_for_a_forecast_that_is_not_valid(db):
    db.answer("good", *record(GOOD, 50))
    write(db, Pick("good", "q", {"A": 0.5, "B": 0.1}), Pick("odds", "q", ABC))
    db.run("source", "register", "odds", "--kind", "reference")
    db.check()
    assert figures(db) == approx(ABC)
    write(db, Pick("new", "q", {"A": 0.3, "B": 0.7}))
    assert figures(db) == approx({"A": 0.3, "B": 0.7})


def test_a_choice_question_is_never_in_the_yes_no_ensemble(db):
    write(db, Pick("owl", "q", ABC))
    db.say("owl", 0.9, "q")
    db.say("owl", 0.8, "rain")
    assert db.rows("SELECT question_id FROM skill.ensemble_forecast") == [("rain",)]
    assert db.rows("SELECT DISTINCT question_id FROM skill.choice_ensemble_forecast") == [("q",)]


def test_a_lone_option_is_no_certainty(db):
    write(db, Pick("owl", "q", {"A": 0.99}))
    assert figures(db) == {"A": None}


@pytest.mark.parametrize("ruled_out", [False, None], ids=["no", "neither"])
def test_a_question_stays_open_until_it_has_a_winner(db, ruled_out):
    write(db, Pick("owl", "q", ABC), Pick("owl", "q", {"A": 0.6, "B": 0.4}, made=1))
    settle = "UPDATE forecast_resolution SET status = 'resolved', outcome = %s WHERE option = %s"
    db.execute(settle, ruled_out, "C")
    write(db, Pick("unaware", "q", ABC, made=2))
    assert figures(db) == approx({"A": 0.6, "B": 0.4})
    db.execute(settle, True, "A")
    assert figures(db) == {}


def test_the_learned_pool_takes_each_option_without_the_bias_and_rescales(db):
    db.policy(ensemble="learned")
    write(db, Pick("early", "q", {"A": 0.2, "B": 0.8}), Pick("late", "q", ABC, made=10))
    db.check()
    weights = json.dumps({"early": math.log(6)})
    db.execute("SELECT skill._store_fit(1.5, -0.25, %s, 1, %s)", math.log(2) / 10, weights)
    # Six times the weight, halved by its ten days.
    early = {"A": 0.2, "B": 0.8, "C": 0.02 / 3}
    pooled = {name: expit(1.5 * (3 * logit(early[name]) + logit(ABC[name])) / 4) for name in ABC}
    assert figures(db) == approx({name: p / sum(pooled.values()) for name, p in pooled.items()})


def test_many_long_shots_do_not_drown_a_favourite(db):
    db.policy(ensemble="learned")
    write(db, Pick("owl", "q", {"favourite": 0.9, "rival": 0.1} | {f"o{k}": 0 for k in range(98)}))
    assert figures(db)["favourite"] == approx(0.9 / (1 + 98e-6))


def test_the_fit_learns_from_choices_and_replay_scores_the_figure_that_sql_gives(db):
    db.policy(forecast="lead", lead_days=1, min_questions=1000)
    past = choices.generated(1, questions=60)
    last = [pick._replace(question="q", made=100 + pick.made, winner=None) for pick in past[:4]]
    write(db, *past, *(pick._replace(opened=100, closes=110) for pick in last))
    db.check()
    weights = dict(db.rows("SELECT forecaster, weight FROM skill.ensemble_weights"))
    assert weights["sharp"] > 2 * max(weights["fair"], weights["poor"])
    assert db.row("SELECT questions, bias FROM skill.ensemble_fit") == (60, 0)

    said = figures(db)
    db.execute(
        """UPDATE forecast_resolution SET status = 'resolved', outcome = option = 'A',
        resolved_at = %s WHERE question_id = 'q'""",
        day(110),
    )
    scores = forecast_skill.replay(
        db.url, ensembles=True, since=day(100).date(), policy={"forecast": "latest"}
    )
    learned = next(score for score in scores if score.ensemble == "learned")
    # Replay's last fit may lack the newest 2% of the questions.
    assert (learned.n, learned.brier) == (1, approx(loss(said, "A"), rel=0.02))


@pytest.mark.classic
@pytest.mark.parametrize("forecast", ["latest", "average"])
def test_replay_scores_the_mean_of_everyone_and_the_best_source(db, forecast):
    picks = [pick for pick in choices.generated(2, 40) if pick.forecaster == "sharp"]
    write(db, *picks, *(pick._replace(forecaster="twin") for pick in picks))
    db.policy(forecast=forecast, min_questions=10)
    brier, *_ = choices.scores(picks, forecast=forecast, fewest=10)["sharp"]
    scores = forecast_skill.replay(db.url, ensembles=True)
    assert [(score.n, score.brier) for score in scores] == [(40, approx(brier))] * 4


@pytest.mark.classic
def test_all_options_are_published_together_when_one_has_moved(db):
    write(db, Pick("owl", "q", {"A": 0.5, "B": 0.5}))
    db.say("owl", 0.8, "rain")
    assert [db.value("SELECT skill.publish()") for _ in range(2)] == [2, 0]
    write(db, Pick("owl", "q", {"A": 0.5, "C": 0.5}, made=1))
    assert [db.value("SELECT skill.publish()") for _ in range(2)] == [1, 0]
    record = db.rows("SELECT option, probability FROM skill.published WHERE question_id = 'q'")
    assert record == [("A", 0.5), ("B", 0.5), ("A", 0.5), ("B", 0), ("C", 0.5)]


@pytest.mark.classic
def test_a_winner_that_was_not_published_had_no_chance(db):
    write(db, Pick("owl", "q", {"A": 0.5, "B": 0.5}))
    db.run("publish")
    write(db, Pick("fox", "q", ABC))
    db.execute("""
        UPDATE forecast_resolution
        SET status = 'resolved', outcome = option = 'C', resolved_at = now()""")
    mean = {"A": 0.5, "B": 0.4, "C": 0.1}
    assert db.rows("SELECT n, brier, reference_brier FROM skill.published_score") == [
        approx((1, brier, 1 / 3)) for brier in (0.75, loss(mean, "C"), loss(ABC, "C"))
    ]


@pytest.mark.parametrize("forecast", ["latest", "first", "lead", "average"])
def test_a_published_record_scores_the_same_as_two_options(db, forecast):
    updates.write(db, rows := updates.generated(4))
    db.policy(forecast=forecast, lead_days=3, min_questions=10)
    db.connection.cursor().executemany(
        "INSERT INTO skill._published VALUES (DEFAULT, %s, %s, 1, %s)",
        [
            (row.question, row.probability, day(row.made))
            for row in sorted(rows, key=lambda row: row.made)
            if row.forecaster == "fair"
        ],
    )
    before = db.rows("SELECT * FROM skill.published_score")
    as_two_options(db)
    db.execute("""
        UPDATE skill._published SET probability = NULL,
            by_option = jsonb_build_object('yes', probability, 'no', 1 - probability)""")
    assert db.rows("SELECT * FROM skill.published_score") == [approx(row) for row in before]
    assert len(before) == 3

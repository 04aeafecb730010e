"""The figures of choice questions, alone and in one record with yes/no ones."""

import math

import numpy as np
import pytest
from pytest import approx

import forecast_skill
from forecast_skill.db.database import Database
from forecast_skill.history.past import Past
from forecast_skill.judging.subject import Subject
from tests.support import choices, shared_data, updates
from tests.support.choices import Pick, as_two_options, write
from tests.support.records import GOOD, record

ABC = {"A": 0.5, "B": 0.3, "C": 0.2}
FIGURES = """
    SELECT forecaster, l.n, brier, reference_brier, l.skill, std_error, time_covered,
        s.skill AS judged, s.skill_low, s.skill_high, window_skill, evidence, s.standing,
        -- Only yes/no questions are recalibrated.
        regexp_replace(reason, ' It [^.]*a correction.*', '')
    FROM skill.leaderboard AS l JOIN skill.standing AS s USING (forecaster) ORDER BY forecaster"""


@pytest.fixture
def db(db):
    db.policy(resamples=1000)
    return db


def close(rows):
    return [approx(tuple(row)) for row in rows]


@pytest.mark.slow
def test_soccer_has_the_scores_of_other_libraries(db):
    db.run("load", shared_data.path("soccer_choice.csv.gz"))
    expected = shared_data.read_frame("expected_choice.csv").set_index("forecaster")
    query = "SELECT {} FROM skill.{} ORDER BY forecaster"
    for view, frame in [("choice_scores", expected), ("leaderboard_for()", expected.iloc[:, :-1])]:
        rows = db.rows(query.format(", ".join(frame.columns), view))
        assert rows == [approx(tuple(row), rel=1e-8) for row in frame.itertuples(index=False)]
    skills = {name: row.skill for name, row in db.check().items()}
    assert skills == approx(expected.skill.to_dict(), rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("forecast", ["latest", "average"])
@pytest.mark.parametrize("reference", ["own", "pooled", "known"])
def test_the_leaderboard_the_check_and_replay_agree_with_whole_vectors(db, reference, forecast):
    write(db, *(picks := choices.generated(1)))
    db.policy(reference=reference, forecast=forecast)
    expected = choices.scores(picks, reference, forecast)
    skills = {name: skill for name, (*_, skill) in expected.items()}

    for view in ("leaderboard_for()", "choice_scores"):
        rows = db.rows(f"SELECT forecaster, brier, reference_brier, skill FROM skill.{view}")
        assert {name: approx(tuple(figures)) for name, *figures in rows} == expected
    assert {name: row.skill for name, row in db.check().items()} == approx(skills)

    night = forecast_skill.replay(db.url)[-1]
    until = max(pick.closes for pick in picks if choices.day(pick.closes).date() <= night.night)
    *_, skill = choices.scores(picks, reference, forecast, until=until)[night.forecaster]
    assert night.skill == approx(skill)


@pytest.mark.classic
@pytest.mark.parametrize("reference", ["own", "pooled"])
def test_a_slice_takes_the_rates_from_that_slice(db, reference):
    write(db, *(picks := choices.generated(2)))
    db.policy(reference=reference, min_questions=10)
    expected = choices.scores([p for p in picks if p.topic == "topic1"], reference, fewest=10)
    for query in ("leaderboard_for(topic => 'topic1')", "skill_by_topic WHERE topic = 'topic1'"):
        skills = dict(db.rows(f"SELECT forecaster, skill FROM skill.{query}"))
        assert skills == approx({name: skill for name, (*_, skill) in expected.items()})


def test_many_sources_on_a_few_questions_do_not_make_a_pooled_rate(db):
    write(db, *(Pick(f"source{k}", "q", ABC, "A") for k in range(30)))
    board = db.leaderboard("'pooled', min_questions => 1")
    assert [row.reference_brier for row in board.values()] == approx([1 / 3] * 30)


def test_a_reinstated_source_has_the_rates_of_its_fresh_questions(db):
    write(db, *(Pick("owl", f"q{k}", ABC, "C", k, k + 1) for k in range(30)))
    db.run("source", "retire", "owl", "--reason", "poor")
    db.run("source", "reinstate", "owl", "--reason", "mended")
    write(db, *(Pick("owl", f"q{k}", ABC, "AB"[k % 2], k, k + 1) for k in range(30, 60)))
    assert db.check()["owl"].skill == approx(1 - (0.19 + 0.39) / 2 / 0.25)
    db.run("source", "pin", "owl", "--reason", "needed")
    assert db.value("SELECT detail FROM skill.system_health LIMIT 1").startswith("owl (-0.160);")


@pytest.mark.slow
@pytest.mark.classic
@pytest.mark.parametrize(
    "policy",
    [
        {},
        {"forecast": "first", "reference": "pooled"},
        {"forecast": "lead", "lead_days": 3, "reference": "known", "rules": "steady"},
        {"forecast": "average", "reference": "pooled"},
        {"forecast": "average", "rules": "steady"},
    ],
    ids=str,
)
def test_a_yes_no_record_as_two_options_has_the_same_figures_and_verdicts(db, policy):
    updates.write(db, updates.generated(3, questions=120))
    db.policy(**policy)

    def figures():
        db.execute("TRUNCATE skill._standing, skill._seen_resolved")
        db.check()
        return [
            *db.rows(FIGURES),
            *db.rows("SELECT * FROM skill.compare('sharp', 'fair')"),
            *db.rows("SELECT * FROM skill.adjusted_leaderboard"),
            *db.rows("SELECT * FROM skill.log_scores"),
            *db.rows("SELECT question_id, gain FROM skill.best_and_worst('fair') ORDER BY 1"),
            *db.rows("SELECT cumulative_skill FROM skill.skill_over_time('poor', 'year')"),
            *(vars(score).values() for score in forecast_skill.replay(db.url, ensembles=True)),
        ]

    before = figures()
    as_two_options(db)
    assert figures() == close(before)
    assert {"promoted", "retired"} <= {row.standing for row in before[:3]}


def test_a_source_that_is_stuck_on_choices_leaves_under_the_steady_rules(db):
    db.policy(rules="steady")
    db.answer("owl", *record(GOOD, 40))
    for k in range(20):
        db.say("owl", 0.9, f"open{k}", made=50 + k)
    as_two_options(db)
    assert (owl := db.check()["owl"]).cause == "stuck"
    assert owl.standing == "shadow"


def test_renaming_or_reordering_options_changes_no_brier(db):
    write(db, *choices.generated(4))
    query = "SELECT forecaster, brier, reference_brier, rps FROM skill.choice_scores"
    before = db.rows(query)
    db.execute("""
        WITH old AS (DELETE FROM forecast_resolution RETURNING *)
        INSERT INTO forecast_resolution SELECT * FROM old ORDER BY md5(id::text)""")
    db.execute("UPDATE forecast_resolution SET option = md5(option)")
    assert db.rows(query) == close(before)
    db.execute("UPDATE forecast_resolution SET option_order = hashtext(option)")
    assert [row[:3] for row in db.rows(query)] == close(row[:3] for row in before)
    assert db.rows(query)[0].rps != approx(before[0].rps)


@pytest.mark.parametrize("order", ["NULL", "65", "option_order + id"])
def test_the_ranked_probability_score_says_how_many_questions_have_no_order(db, order):
    write(db, Pick("owl", "q", {"A": 0.5, "C": 0.5}, "B"), Pick("fox", "q", ABC, "B"))
    write(db, Pick("owl", "r", ABC, "A"), Pick("fox", "r", ABC, "A"))
    db.execute(f"""
        UPDATE forecast_resolution SET option_order = {order}
        WHERE question_id = 'r' AND option = 'B'""")
    assert db.rows("SELECT n, unordered, rps FROM skill.choice_scores ORDER BY forecaster") == [
        (2, 1, approx((0.25 + 0.04) / 2)),
        (2, 1, approx((0.25 + 0.25) / 2)),
    ]


@pytest.mark.parametrize("forecast", ["latest", "average"])
def test_both_kinds_make_one_record(db, forecast):
    db.policy(forecast=forecast)
    db.answer("owl", *record(GOOD, 20))
    write(db, *(Pick("owl", f"c{k}", ABC, "A", k, k + 1) for k in range(10)))
    brier, naive = (20 * 0.09 + 10 * 0.19) / 30, (20 / 4 + 10 / 3) / 30
    skill = 1 - brier / naive

    assert db.check()["owl"].skill == approx(skill)
    for query in ("leaderboard", "skill_by_topic", "skill_over_time('owl', 'year')"):
        assert db.row(f"SELECT n, brier, skill FROM skill.{query}") == approx((30, brier, skill))
    residuals = np.repeat([0.09 - brier / naive / 4, 0.19 - brier / naive / 3], [20, 10])
    assert db.row("SELECT base_rate, std_error FROM skill.leaderboard") == approx(
        (0.5, residuals.std(ddof=1) / math.sqrt(30) / naive)
    )
    best = db.rows("SELECT * FROM skill.best_and_worst('owl', 30)")
    assert sum(row.skill_gain for row in best) == approx(skill)
    assert (best[-1].option, best[-1].probability) == ("A", approx(0.5))
    assert db.row("SELECT log_loss, reference_log_loss FROM skill.log_scores") == approx(
        (-math.log(0.7**2 * 0.5) / 3, math.log(2**2 * 3) / 3)
    )
    assert db.row("SELECT n, brier, left_out FROM skill.decomposition") == approx((20, 0.09, 10))


def test_calibration_counts_each_option_and_the_decomposition_says_that_it_cannot(db):
    write(db, Pick("owl", "q", {"A": 0.5, "B": 0.5}, "C"), Pick("fox", "q", ABC, "C"))
    bins = db.rows("SELECT bin, n, observed_rate FROM skill.calibration('owl')")
    assert bins == [(1, 1, 1), (6, 2, 0)]
    assert db.rows("SELECT n, brier, left_out FROM skill.decomposition") == [(0, None, 1)] * 2


@pytest.mark.classic
def test_the_stake_of_the_steady_evidence_allows_for_whichever_option_happens(db):
    def most_and_actual_gain(winner):
        db.execute("DELETE FROM forecast_resolution WHERE question_id = 'last'")
        write(db, Pick("sharp", "last", {"A": 0.7, "B": 0.1, "C": 0.2}, winner, 200, 201))
        with Database.open(db.url) as database:
            sharp = Past.read(database).histories[Subject("sharp")].questions
        gain = sharp.known_loss - sharp.loss
        assert (sharp._most_gain(-gain) >= gain).all()
        return sharp._most_gain(-gain)[-1], gain[-1]

    write(db, *choices.generated(5))
    most, gains = zip(*map(most_and_actual_gain, "ABC"), strict=True)
    assert most == approx([most[0]] * 3)
    assert max(gains) <= most[0] <= 1.5 * max(gains)

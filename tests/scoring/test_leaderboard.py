import numpy as np
import psycopg
import pytest
from pytest import approx

from tests.support.office import day
from tests.support.records import BAD, GOOD, record


def test_every_column_follows_from_arithmetic(db):
    db.answer("a", *record(GOOD, 30))
    row = db.leaderboard()["a"]
    assert row[2:] == approx((30, 0.5, 0.09, 0.25, 0.64, 0, 70, 1, 0.64, 0.64), abs=1e-7)


def test_the_standard_error_is_the_spread_of_skill_over_resamples(db):
    generator = np.random.default_rng(0)
    probabilities = generator.beta(2, 4, 800)
    outcomes = generator.random(800) < probabilities
    db.answer("a", probabilities, outcomes)

    loss, reference = (probabilities - outcomes) ** 2, (outcomes.mean() - outcomes) ** 2
    drawn = generator.integers(800, size=(4000, 800))
    spread = (loss[drawn].sum(axis=1) / reference[drawn].sum(axis=1)).std()
    assert db.leaderboard()["a"].std_error == approx(spread, rel=0.05)


@pytest.mark.parametrize("outcome", [True, False])
def test_a_record_of_one_outcome_has_no_skill_or_rank_and_only_evidence_judges_it(db, outcome):
    db.answer("a", 0.99 if outcome else 0.01, [outcome] * 120)
    db.answer("wrong", 0.1 if outcome else 0.9, [outcome] * 120)
    row = db.leaderboard()["a"]
    assert (row.rank, row.reference_brier, row.skill) == (None, 0, None)
    assert [row.standing for row in db.check().values()] == ["unranked", "retired"]


def test_equal_skills_share_a_rank(db):
    for name, errors in {"a": GOOD, "b": BAD, "c": GOOD}.items():
        db.answer(name, *record(errors, 26 if name == "a" else 90))
    assert {name: row.rank for name, row in db.leaderboard().items()} == {"a": 1, "c": 1, "b": 3}


def test_a_constant_on_rare_events_gains_nothing_under_own(db):
    db.answer("picky", 0.05, [k < 5 for k in range(100)])
    db.answer("others", 0.65, [k < 65 for k in range(100)], apart=True)

    assert db.leaderboard()["picky"].skill == 0
    pooled_brier = 0.05 * 0.65**2 + 0.95 * 0.35**2
    assert db.leaderboard("'pooled'")["picky"].skill == approx(1 - 0.05 * 0.95 / pooled_brier)


def test_known_counts_only_what_had_resolved_before_the_forecast(db):
    db.forecast("a", "first", outcome=True, made=0, resolved=1)
    db.forecast("a", "at the same instant", outcome=True, made=1, resolved=3)
    db.forecast("a", "after one", outcome=False, made=2, resolved=3)
    db.forecast("other", "not asked of a", outcome=False, made=0, resolved=0.5)

    row = db.leaderboard("'known', min_questions => 1")["a"]
    assert row.reference_brier == approx((0.25 + 0.25 + (2 / 3) ** 2) / 3)


def test_a_period_includes_its_start_and_not_its_end(db):
    db.answer("a", *record(GOOD, 30))
    db.answer("a", *record(BAD, 30))
    period = f"since => '{day(30.25)}', until => '{day(58.25)}'"
    row = db.leaderboard(period)["a"]
    assert (row.n, row.skill) == (28, approx(-0.96))


def test_a_topic_is_scored_against_its_own_base_rate(db):
    db.answer("a", 0.2, [k < 10 for k in range(100)])
    db.execute("UPDATE forecast_resolution SET topic = 'gold' WHERE id <= 50")
    row = db.leaderboard("topic => 'gold'")["a"]
    assert (row.n, row.base_rate, row.skill) == (50, 0.2, 0)


def test_an_unknown_reference_is_refused(db):
    with pytest.raises(psycopg.Error, match='"own", "pooled" or "known", not "mine"'):
        db.leaderboard("'mine'")


def test_a_refresh_never_blocks_readers(db):
    db.answer("a", *record(GOOD, 30))
    db.run("refresh")
    db.answer("a", *record(GOOD, 30))
    db.execute("SET lock_timeout = '100ms'")

    with psycopg.connect(db.url) as refreshing:
        refreshing.execute("SELECT skill.refresh()")
        assert db.value("SELECT n FROM skill.leaderboard") == 30
    assert db.value("SELECT n FROM skill.leaderboard") == 60

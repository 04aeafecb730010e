from itertools import combinations

import numpy as np
import psycopg
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from tests.studies.false_alarms import BATCHES, equals_in_batches, false_alarms
from tests.support.records import BAD, GOOD, SLIGHTLY_GOOD, record


def compare(db, *arguments):
    return db.row(f"SELECT * FROM skill.compare({', '.join(['%s'] * len(arguments))})", *arguments)


def clustered(differences, days):
    model = sm.OLS(differences, np.ones(len(days)))
    return model.fit(cov_type="cluster", cov_kwds={"groups": days}, use_t=True)


@pytest.mark.slow
def test_the_published_baseball_differences(baseball):
    published = {"fivethirtyeight": 0.00163, "constant": 0.00914, "k29": 0.01148}
    for name, difference in published.items():
        row = compare(baseball, name, "vegas")
        assert (row.n, round(row.difference, 5)) == (25_165, difference)
        assert row.verdict == "vegas is better"


@pytest.mark.parametrize(("cluster_by", "confidence"), [(None, 0.95), ("week", 0.8)])
def test_equal_batches_match_statsmodels(db, cluster_by, confidence):
    # The first Monday is day 5.
    days, (differences,) = equals_in_batches(db, [0] * 5 + [3] * 28)
    db.policy(confidence=confidence)
    fit = clustered(differences, (days - 5) // 7 if cluster_by else days)

    row = compare(db, "a0", "b0", cluster_by)
    assert row.brier_a - row.brier_b == approx(row.difference)
    assert (row.difference, row.std_error, row.p_value, row.low, row.high) == approx(
        (*fit.params, *fit.bse, *fit.pvalues, *fit.conf_int(1 - confidence)[0])
    )


def test_unequal_batches_count_as_fewer(db):
    days, (differences,) = equals_in_batches(db, [20, 20] + [1] * 20)
    fit = clustered(differences, days)
    row = compare(db, "a0", "b0")
    assert (row.clusters, row.df) == (22, 60**2 // (2 * 20**2 + 20) - 1)
    assert row.std_error == approx(fit.bse[0])
    assert row.p_value == approx(2 * stats.t.sf(abs(fit.tvalues[0]), 3))


def test_without_resolution_times_it_is_the_paired_t_test_and_says_so(db):
    _, (differences,) = equals_in_batches(db, [10] * 4)
    expected = approx(stats.ttest_1samp(differences, 0).pvalue)
    assert compare(db, "a0", "b0", "question").p_value == expected

    db.execute("UPDATE forecast_resolution SET resolved_at = NULL")
    assert compare(db, "a0", "b0").p_value == expected

    db.execute("ALTER TABLE forecast_resolution DROP resolved_at; SELECT skill.bind()")
    row = compare(db, "a0", "b0")
    assert (row.p_value, row.clustered_by) == (expected, "question")


@pytest.mark.slow
@pytest.mark.parametrize("sizes", BATCHES.values(), ids=BATCHES)
def test_equal_sources_are_told_apart_one_time_in_twenty(db, sizes):
    alarms, naive = false_alarms(db, sizes, pairs=600)
    fewest, most = stats.binom.interval(0.99, 600, 0.05)
    assert fewest <= alarms <= most < naive


def test_only_shared_questions_count_and_the_order_only_flips_the_sign(db):
    db.answer("a", *record(SLIGHTLY_GOOD, 40))
    db.answer("b", *record(GOOD, 40))
    db.answer("b", *record(BAD, 40))
    for name in "ab":
        db.forecast(name, question=None)

    there, back = compare(db, "a", "b"), compare(db, "b", "a")
    assert (there.n, there.brier_a, there.brier_b) == approx((40, (0.01 + 0.68**2) / 2, 0.09))
    assert (back.low, back.high, back.p_value) == approx((-there.high, -there.low, there.p_value))
    assert there.verdict == back.verdict == "b is better"


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("question_id = id", "they share no scored question"),
        ("status = 'draft' WHERE id > 54", "too few shared questions: 24, and a test needs 25"),
        (
            "resolved_at = '2021-01-01' WHERE question_id >= 'q000005'",
            "one day holds all or most shared questions",
        ),
        ("point_probability = 0.5 WHERE id <= 30", "every day gives the same difference"),
    ],
)
def test_where_no_test_is_possible_the_verdict_says_why(db, change, verdict):
    db.answer("a", *record(SLIGHTLY_GOOD, 30))
    db.answer("b", *record(GOOD, 30))
    db.execute(f"UPDATE forecast_resolution SET {change}")
    row = compare(db, "a", "b")
    assert (row.low, row.high, row.p_value) == (None, None, None)
    assert verdict in row.verdict


def test_copies_do_not_differ(db):
    for name in "ab":
        db.answer(name, *record(SLIGHTLY_GOOD, 30))
    row = compare(db, "a", "b")
    assert (row.low, row.high, row.p_value, row.verdict) == (0, 0, 1, "no clear difference")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("a", "a"), 'not "a" twice'), (("a", "b", "hour"), 'or year, not "hour"')],
)
def test_a_senseless_comparison_is_refused(db, arguments, message):
    for name in "ab":
        db.forecast(name)
    with pytest.raises(psycopg.Error, match=message):
        compare(db, *arguments)


def test_all_pairs_match_compare_and_the_holm_correction_of_statsmodels(db):
    generator = np.random.default_rng(4)
    outcomes = generator.random(80) < 0.5
    for k in range(6):
        db.answer(f"s{k}", abs(outcomes - generator.uniform(0, 0.6 + 0.04 * k, 80)), outcomes)
    db.answer("apart", *record(GOOD, 30), apart=True)
    db.answer("unranked", 0.5, outcomes[:24])

    rows = db.rows("SELECT * FROM skill.head_to_head")
    ranked = [name for name in db.leaderboard() if name != "unranked"]
    assert [(row.a, row.b) for row in rows] == list(combinations(ranked, 2))
    for row in rows:
        assert row[2:9] == approx(compare(db, row.a, row.b)[:7])

    tested = [row for row in rows if row.p_holm is not None]
    assert len(tested) == 15
    rejected, corrected, *_ = multipletests([row.p_value for row in tested], method="holm")
    assert [row.p_holm for row in tested] == approx(corrected)
    assert [row.verdict.endswith("is better") for row in tested] == list(rejected)
    assert 0 < sum(rejected) < sum(row.p_value < 0.05 for row in tested)


def test_too_many_sources_are_refused_but_a_choice_of_them_is_not(db):
    for k in range(101):
        db.answer(f"s{k}", *record(GOOD, 26))
    db.forecast("waiting", status="open")
    with pytest.raises(psycopg.Error, match=r"(?s)101 sources.*limits are 100 and"):
        db.rows("SELECT * FROM skill.head_to_head")

    rows = db.rows("SELECT a, b, n FROM skill.head_to_head_for('{waiting,s2,s1,s2}')")
    assert rows == [("s1", "s2", 26), ("s1", "waiting", 0), ("s2", "waiting", 0)]


@pytest.mark.slow
def test_too_many_shared_questions_are_refused(db):
    db.execute("""
        INSERT INTO forecast_resolution
            (forecaster, question_id, point_probability, outcome, status)
        SELECT s, q, 0.5, mod(q, 2) = 0, 'resolved'
        FROM generate_series(1, 100) AS s, generate_series(1, 4041) AS q""")
    with pytest.raises(psycopg.Error, match=f"up to {4950 * 4041} shared questions"):
        db.rows("SELECT * FROM skill.head_to_head")

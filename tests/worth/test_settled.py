"""The comparison that may be repeated every night."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import forecast_skill
from tests.analysis.test_compare import compare
from tests.studies import worth
from tests.support.records import GOOD, SLIGHTLY_GOOD, record


def boundary(clusters, alpha=0.05):
    """In standard errors: the radius of Waudby-Smith and others, with rho tuned to 100."""
    rho2 = (-2 * np.log(alpha) + np.log(1 - 2 * np.log(alpha))) / 100
    grown = clusters * rho2 + 1
    radius = np.sqrt(2 * grown / (clusters**2 * rho2) * np.log(np.sqrt(grown) / alpha))
    return stats.t.isf(stats.norm.sf(radius * np.sqrt(clusters)), clusters - 1)


def test_it_is_settled_once_the_difference_leaves_the_confidence_sequence(db):
    a, b, outcomes = worth.rivals(5, 1, 400, 1, noises=(0.3, 1.6))
    (t,) = worth.nightly_t(a, b, outcomes)
    first = int(np.argmax(abs(t[1:]) > boundary(np.arange(2, 401)))) + 2
    assert worth.first_settled(db, t[None]) == [first]
    for name, said in {"a": a, "b": b}.items():
        db.answer(name, said.ravel()[:first], outcomes.ravel()[:first])

    row = compare(db, "a", "b")
    assert row.difference / row.std_error == approx(t[first - 1])
    assert (row.settled, row.questions_to_go, compare(db, "b", "a").settled) == ("a", 0, "a")
    assert "Settled: a is better." in db.run("compare", "b", "a").stdout

    db.execute("DELETE FROM forecast_resolution WHERE right(question_id, 6)::integer >= 40")
    row, more = compare(db, "a", "b"), np.arange(40, 100_000)
    needed = more[np.argmax(abs(t[39]) * np.sqrt(more / 40) > boundary(more))]
    assert (row.settled, 40 + row.questions_to_go) == (None, approx(needed, rel=0.021, abs=1))
    assert f"about {row.questions_to_go:,} more questions" in db.run("compare", "a", "b").stdout
    assert db.json("compare", "a", "b") == [row._asdict()]


def test_a_year_of_nightly_looks_seldom_settles_equals(db):
    t = worth.nightly_t(*worth.rivals(0, 600, 365, 3))
    assert np.isfinite(worth.first_settled(db, t)).mean() <= 0.05 < (abs(t) > 1.96).any(1).mean()


@pytest.mark.parametrize(
    ("errors", "n", "sentence"),
    [(SLIGHTLY_GOOD, 30, "it never would be"), (GOOD, 10, "No test: too few shared questions")],
)
def test_copies_and_short_records_are_not_settled(db, errors, n, sentence):
    db.answer("a", *record(SLIGHTLY_GOOD, 30))
    db.answer("b", *record(errors, n))
    (row,) = forecast_skill.compare(db.url, "a", "b")
    assert (row.settled, row.questions_to_go) == (None, None)
    assert sentence in db.run("compare", "a", "b").stdout

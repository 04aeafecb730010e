"""Evidence, and when a retirement is final."""

import math
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

from tests.support.office import day
from tests.support.records import BAD, GOOD, SLIGHTLY_BAD, record

pytestmark = pytest.mark.classic


def evidence_by_pandas(frame, first_open=None):
    def known_loss(row):
        earlier = frame.outcome[frame.resolved_at < row.forecast_at]
        return ((earlier.sum() + 1) / (len(earlier) + 2) - row.outcome) ** 2

    def wealth(rows, time):
        days = rows.excess.groupby(rows[time].dt.date).mean()
        return fmean(math.prod(1 + stake * days) for stake in (0.05, 0.1, 0.2, 0.4, 0.8))

    frame = frame.assign(excess=(frame.p - frame.outcome) ** 2 - frame.apply(known_loss, axis=1))
    settled = frame[frame.forecast_at.dt.date < first_open.date()] if first_open else frame
    return min(wealth(frame, "resolved_at"), wealth(settled, "forecast_at"))


@pytest.mark.parametrize("first_open", [None, day(20.3)])
@pytest.mark.parametrize(("asking_days", "waiting_days"), [(60, 5), (25, 90)])
def test_evidence_agrees_with_pandas(db, asking_days, waiting_days, first_open):
    generator = np.random.default_rng(0)
    made = generator.uniform(0, asking_days, 150)
    frame = pd.DataFrame(
        {
            "p": generator.random(150),
            "outcome": generator.random(150) < 0.3,
            "forecast_at": map(day, made),
            "resolved_at": map(day, made + generator.uniform(0.1, waiting_days, 150)),
        }
    )
    db.insert(
        ("a", r.Index, r.p, r.outcome, "resolved", r.forecast_at, r.resolved_at)
        for r in frame.itertuples()
    )
    if first_open:
        db.insert([("a", "waiting", 0.5, None, "open", first_open, None)])
    assert db.check()["a"].evidence == pytest.approx(evidence_by_pandas(frame, first_open))


@pytest.mark.parametrize(
    ("policy", "errors", "final", "words"),
    [
        ("with_evidence", BAD, True, "It is retired, and that is final, however well"),
        ("with_evidence", SLIGHTLY_BAD, False, "still earn a place, once its skill reaches zero"),
        ("always", SLIGHTLY_BAD, True, "that is final under this policy"),
        ("never", BAD, False, "still earn a place, once its last 50 no longer trail"),
    ],
)
def test_only_a_retirement_that_is_not_final_ends_by_forecasting_well(
    db, policy, errors, final, words
):
    db.policy(final=policy)
    db.answer("a", *record(errors, 100))
    verdict = db.check()["a"]
    assert (verdict.standing, verdict.final) == ("retired", final)
    assert words in verdict.reason

    db.answer("a", *record(GOOD, 400))
    assert db.check()["a"].standing == ("retired" if final else "promoted")


def test_going_final_is_a_change_of_its_own(db):
    db.answer("a", *record(SLIGHTLY_BAD, 100))
    db.check()
    db.answer("a", *record(BAD, 60))
    db.run("check", "--fail-on-change", expect=3)
    assert [(e.to_standing, e.final) for e in db.history("a")] == [
        ("retired", False),
        ("retired", True),
    ]


def test_one_bad_day_is_never_evidence_enough(db):
    for k in range(200):
        db.forecast("a", f"q{k}", probability=float(k % 2), outcome=k % 2 == 0)
    verdict = db.check()["a"]
    assert (verdict.standing, verdict.final) == ("retired", False)
    assert verdict.evidence == pytest.approx(1 + 0.75 * fmean([0.05, 0.1, 0.2, 0.4, 0.8]))


def test_rows_without_times_give_no_evidence(db):
    db.answer("a", *record(BAD, 100))
    db.execute("UPDATE forecast_resolution SET forecast_at = NULL")
    verdict = db.check()["a"]
    assert (verdict.standing, verdict.final, verdict.evidence) == ("retired", False, None)


@pytest.mark.slow
def test_evidence_stays_a_number_on_100000_questions(db):
    db.answer("awful", *record([1.0], 100_000))
    db.answer("perfect", *record([0.0], 100_000))
    standing = db.check()
    assert 1e290 < standing["awful"].evidence < math.inf
    assert 0 < standing["perfect"].evidence < 1e-290

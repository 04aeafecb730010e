"""The figures of the steady rules, against their formulas written out with pandas."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import forecast_skill
from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.judging.scored import Scored
from tests.support.records import BAD, GOOD, SLIGHTLY_BAD, SLIGHTLY_GOOD, record
from tests.support.updates import by_question, day_by_day, generated, write


def spread(values, frame):
    variances = [len(values) * values.var()]
    for days in (frame.made, frame.due):
        sums = (values - values.mean()).groupby(days).sum()
        variances.append(len(sums) / (len(sums) - 1) * (sums**2).sum())
    return max(variances) ** 0.5


def stretched(rows, confidence, by=1):
    """SciPy's percentile bootstrap, with each side stretched as the days ask."""
    skill = 1 - rows.loss.sum() / rows.reference.sum()
    bounds = stats.bootstrap(
        (rows.loss, rows.reference),
        lambda loss, reference, axis: 1 - loss.sum(axis) / reference.sum(axis),
        paired=True,
        method="percentile",
        confidence_level=confidence,
        n_resamples=20_000,
        rng=np.random.default_rng(0),
    ).confidence_interval
    residual = rows.loss - (1 - skill) * rows.reference
    by *= spread(residual, rows) / (len(rows) * residual.var()) ** 0.5
    low, high = skill + by * (np.array(bounds) - skill)
    return approx((low, high), abs=0.05 * (high - low))


def wealth(frame, day):
    days = frame.groupby(day)[["excess", "gain", "covered"]].mean()
    days = days[["excess", "gain"]].div(days.covered.expanding().mean(), axis=0)
    stakes, wealths, most = np.array([0.5, 1, 2, 4, 8]), np.zeros(5), 1e-9
    for s, (excess, gain) in enumerate(days.itertuples(index=False), 1):
        most = max(most, gain)
        wealths += s**-0.5 - (s + 1) ** -0.5
        wealths *= 1 + np.minimum(stakes, 0.9 / most) * excess
    return wealths.mean() + (len(days) + 1) ** -0.5


@pytest.mark.parametrize("forecast", ["latest", "average"])
def test_the_interval_the_window_and_the_evidence(db, forecast):
    updates = generated(2, questions=120)
    write(db, updates)
    db.policy(rules="steady", forecast=forecast)
    days = day_by_day(updates)
    if forecast == "latest":
        days = days.groupby(["forecaster", "question"], as_index=False).last()
        days = days.assign(share=1, is_tail=False)
    own, known = by_question(days), by_question(days, "known")
    flipped = days.assign(loss=days.share * (days.probability - 1 + days.outcome) ** 2)
    other_loss = flipped.groupby(["forecaster", "question"]).loss.sum().to_numpy()
    other_gain = known.covered * (known.rate - 1 + known.outcome) ** 2 - other_loss
    known["excess"] = known.loss - known.reference
    known["gain"] = np.maximum(-known.excess, other_gain)

    with Database.open(db.url) as database, database.transaction():
        policy = Policy.load(database)
        records = Scored.read(database, policy).records
    lately = {name: record.figures(policy).lately for name, record in records.items()}
    verdicts = db.check()
    assert len(verdicts) == 3
    for name, verdict in verdicts.items():
        rows, against = own[own.forecaster == name], known[known.forecaster == name]
        freedom = min(rows.made.nunique(), rows.due.nunique()) - 1
        wider = stats.t.ppf(0.975, freedom) / stats.norm.ppf(0.975)
        assert (verdict.skill_low, verdict.skill_high) == stretched(rows, 0.95, wider)
        assert verdict.evidence == approx(min(wealth(against, "made"), wealth(against, "due")))

    window = known[known.forecaster == "poor"].sort_values(["due", "question"]).tail(50)
    assert (lately["poor"].nightly_low, lately["poor"].nightly_high) == stretched(window, 0.995)


@pytest.mark.parametrize(
    ("changes", "standing"), [({}, "probation"), ({"promotion_days": 10}, "promoted")]
)
def test_promotion_needs_the_policys_days(db, changes, standing):
    for k, (probability, outcome) in enumerate(zip(*record(GOOD, 60), strict=True)):
        db.forecast("a", f"q{k}", probability, outcome, made=k // 6, resolved=20)
    db.policy(**changes)
    assert db.check()["a"].standing == standing


def test_without_an_allowance_the_usual_interval_promotes(db):
    db.answer("a", *record([0.1, 0.1, 0.62, 0.62], 72))
    verdict = db.check()["a"]
    assert (verdict.standing, verdict.skill_low > 0.01) == ("probation", True)
    db.policy(allowance=1)
    assert db.check()["a"].standing == "promoted"


def test_without_forecast_times_the_window_takes_the_policys_reference(db):
    db.policy(rules="steady")
    outcomes = [k % 10 == 0 for k in range(450)]
    db.answer("a", [0.9 if outcome else 0.1 for outcome in outcomes[:400]], outcomes[:400])
    db.answer("a", 0.45, outcomes[400:])
    db.execute("UPDATE forecast_resolution SET forecast_at = NULL")
    verdict = db.check()["a"]
    assert verdict.cause == "window"
    assert f"(skill {-(0.35**2) / 0.09:.3f} on those)" in verdict.reason


def test_evidence_stays_a_number_on_a_long_record(db):
    db.policy(rules="steady")
    db.answer("awful", *record([1.0], 2000))
    db.answer("perfect", *record([0.0], 2000))
    standing = db.check()
    assert 1e290 < standing["awful"].evidence < np.inf
    assert standing["perfect"].evidence == approx(2001**-0.5, rel=0.01)


def test_a_good_past_does_not_hide_a_bad_present(db):
    db.answer("a", *record(GOOD, 1000))
    db.answer("a", *record(BAD, 30))
    (literal,), (steady,) = (
        forecast_skill.check(db.url, policy={"rules": rules}) for rules in ("literal", "steady")
    )
    assert (literal.final, steady.final) == (False, True)


@pytest.mark.parametrize(
    ("rules", "in_use", "more", "status"),
    [
        ("steady", False, SLIGHTLY_BAD, "ok"),
        ("steady", True, SLIGHTLY_BAD, "ok"),
        ("steady", False, BAD, "fail"),
        ("literal", False, SLIGHTLY_BAD, "fail"),
    ],
)
def test_negative_skill_inside_the_band_does_not_count(db, rules, in_use, more, status):
    db.policy(rules=rules)
    db.answer("a", *record(SLIGHTLY_GOOD, 40))
    db.execute("SELECT skill.register_source('a', in_use => %s)", in_use)
    db.check()
    db.answer("a", *record(more, 40))
    probe = forecast_skill.health(db.url)[0]
    assert (probe.value, probe.status) == (status == "fail", status)


@pytest.mark.classic
def test_switching_keeps_pins_final_retirements_and_history_and_can_be_tried_first(db):
    for name, errors in {"pinned": BAD, "gone": BAD, "by_hand": GOOD, "fair": GOOD}.items():
        db.answer(name, *record(errors, 100 if name == "gone" else 30))
    db.answer("new", *record(GOOD, 30))
    db.execute("""
        UPDATE forecast_resolution
        SET resolved_at = date '2020-03-01' + id::int % 2, question_id = id
        WHERE forecaster = 'new'""")
    db.run("source", "pin", "pinned", "--reason", "trusted")
    db.run("source", "retire", "by_hand", "--reason", "withdrawn")
    before, history = db.check(), db.rows("TABLE skill.standing_history")

    tried = db.json("check", "--preset", "recommended", "--quiet")
    assert db.rows("TABLE skill.standing_history") == history
    db.run("policy", "use", "recommended")
    after = db.check()
    changes = db.rows("TABLE skill.standing_history")[len(history) :]
    assert [(row["forecaster"], row["from_standing"], row["standing"]) for row in tried] == [
        (row.forecaster, row.from_standing, row.to_standing) for row in changes
    ]
    assert (before["new"].standing, after["new"].standing) == ("promoted", "probation")

    db.run("policy", "use", "classic")
    for standing in (after, db.check()):
        assert (standing["pinned"].pinned, standing["pinned"].in_ensemble) == (True, True)
        for name in ("gone", "by_hand"):
            assert (standing[name].final, standing[name].reason) == (True, before[name].reason)
    assert db.rows("TABLE skill.standing_history")[: len(history)] == history


def test_revision_0003_cannot_have_the_steady_rules(db):
    db.policy(forecast="latest")
    assert 'rules = "steady"' in db.run("downgrade", "0003", "--discard-data", expect=1).stderr

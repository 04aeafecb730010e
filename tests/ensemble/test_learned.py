import json
import math
import sys
from itertools import groupby
from statistics import fmean, median

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, logit

from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble import fit
from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Priority
from forecast_skill.ensemble.pool import Pool
from forecast_skill.judging.scored import Scored
from forecast_skill.judging.versions import Versions
from tests.support.choices import as_two_options
from tests.support.records import BAD, GOOD, record
from tests.support.updates import Update, generated, tails, write

NAMES = ["fair", "poor", "sharp"]


@pytest.fixture
def db(db):
    db.policy(ensemble="learned", newcomers="admit", resamples=100)
    return db


@pytest.fixture
def office(db):
    """Three members, since nobody has the questions for a verdict."""
    db.policy(min_questions=1000)
    write(db, generated(0))
    return db


def figure(db, column="probability"):
    return db.value(f"SELECT {column} FROM skill.ensemble_forecast WHERE question_id = 'next'")


def objective_of(db, groups=(0, 1, 2)):
    past = lives(db)
    priorities = past.priorities(dict.fromkeys(NAMES, Priority.MEMBER))
    examples = fit.Examples.of(past, past.everyone)
    return examples.objective(examples.heard(priorities), np.array(groups))


def in_force(db):
    weights = dict(db.rows("SELECT * FROM skill.ensemble_weights"))
    return weights, db.row("SELECT * FROM skill.ensemble_fit")


def store(db, sharpness, bias, decay, lone=1.0, usual=1.0, copies=None, **log_weights):
    query = "SELECT skill._store_fit(%s, %s, %s, 0, %s, NULL, %s, %s, %s)"
    weights, groups = json.dumps(log_weights), json.dumps(copies or {})
    db.execute(query, sharpness, bias, decay, weights, lone, usual, groups)


def lives(db, names=NAMES):
    database = Database(db.connection)
    policy = Policy.load(database)
    scored = Scored.read(database, policy).with_forecasts(database, policy, names)
    return Lives.of(scored, names, Versions({}))


def test_it_pools_log_odds_and_trusts_a_stale_forecast_less(db):
    db.say("early", 0.2, made=490)
    db.say("late", 0.9)
    db.check()
    store(db, 1.5, -0.25, math.log(2) / 10, early=math.log(6))
    # Six times the weight, halved by its ten days.
    assert figure(db) == approx(expit(-0.25 + 1.5 * (3 * logit(0.2) + logit(0.9)) / 4))
    assert in_force(db)[0] == approx({"early": 6 / 7, "late": 1 / 7})
    assert figure(db, "weighted_probability") == approx(0.55)

    db.policy(ensemble="weighted")
    assert figure(db) == figure(db, "weighted_probability")
    assert in_force(db)[0] == {"early": 0.5, "late": 0.5}


@pytest.mark.parametrize("checked", [False, True])
def test_one_member_with_no_history_is_published_as_it_is_within_the_clip(db, checked):
    for made, (said, published) in enumerate(
        [(0.37, 0.37), (0, 1e-6), (1, 1 - 1e-6), (1e-320, 1e-6)]
    ):
        db.say("only", said, made=made)
        if checked:
            db.check()
        assert figure(db) == approx(published, abs=1e-12)


@pytest.mark.parametrize("decay", [None, 1e6])
def test_certain_stale_undated_and_brand_new_forecasts_give_a_probability(office, decay):
    office.check()
    if decay:
        store(office, 2, 0, decay, sharp=100, poor=-100)
    forecasts = [("sharp", 1, 135), ("poor", 0, 500), ("fair", 1, None), ("joined today", 0, 500)]
    for name, probability, made in forecasts:
        office.say(name, probability, made=made)
        assert 0 < figure(office) < 1
    assert figure(office, "members") == 4
    assert figure(office) < 0.1


@pytest.mark.parametrize(
    ("said", "turnout"),
    [({"a": 0.7}, 0), ({"a": 0.7, "copy": 0.7}, 0), ({"a": 0.7, "copy": 0.7, "b": 0.7}, 1 / 3)],
)
def test_it_sharpens_only_as_far_as_there_are_voices(db, said, turnout):
    for name, probability in said.items():
        db.say(name, probability)
    db.check()
    store(db, 2, 0.3, 1, lone=0.9, usual=4, copies={"a": 0, "copy": 0})
    alone, together = 0.9 * logit(0.7), 0.3 + 2 * logit(0.7)
    assert figure(db) == approx(expit((1 - turnout) * alone + turnout * together))


def test_minor_members_are_not_sharpened_as_the_leading_one_is(db):
    generator = np.random.default_rng(0)
    public, private = generator.normal(0, 1.2, (2, 600))
    outcomes = generator.random(600) < expit(public + private)
    db.answer("timid but well informed", expit(0.5 * (public + private)), outcomes)
    for name in NAMES:
        db.answer(name, expit(0.75 * (public + generator.normal(0, 0.5, 600))), outcomes)
        db.say(name, 0.7, made=700)
    db.check()
    assert figure(db) == approx(0.7, abs=0.03)
    db.say("timid but well informed", 0.7, made=700)
    assert figure(db) > 0.75


@pytest.mark.parametrize("mirror", [lambda p: p, lambda p: 1 - p], ids=["low", "high"])
@pytest.mark.parametrize(
    ("said", "clipped"),
    [
        ([0.0001, 0.001, 0.3], [0.001, 0.001, 0.3]),
        ([0, 0.0099, 0.3], [0.0099, 0.0099, 0.3]),
        ([0, 0.0101, 0.3], [0.01, 0.0101, 0.3]),
        ([0, 0, 0.6], [0.01, 0.01, 0.6]),
        ([0, 0, 0.003], [0.001, 0.001, 0.003]),
    ],
)
def test_the_clip_gives_way_to_the_median(db, said, clipped, mirror):
    for name, probability in zip(NAMES, said, strict=True):
        db.say(name, mirror(probability))
    assert figure(db) == approx(mirror(expit(fmean(logit(clipped)))))


@pytest.mark.parametrize("kind", ["yes or no", "choice"])
@pytest.mark.parametrize("seed", range(3))
def test_sql_and_python_give_the_same_figure(db, seed, kind):
    generator = np.random.default_rng(seed)
    rows = [
        row._replace(
            made=row.made + generator.random(),
            resolved=99,
            closes=99,
            probability=round(expit(6 * logit(row.probability)), 4 + seed),
        )
        for row in generated(seed)
    ]
    rows += [row._replace(forecaster="twin") for row in rows[::2] if row.forecaster == "fair"]
    write(db, rows)
    if kind == "choice":
        as_two_options(db)
    db.policy(min_questions=1000, rules="literal")
    db.check()
    figures = generator.uniform([1, -1, 0, 0.5, 1], [2, 1, 1, 1, 3]).tolist()
    pool, names = (
        Pool(generator.normal(0, 1, 4), np.array([0, 1, 2, 0]), *figures),
        [*NAMES, "twin"],
    )
    weights = dict(zip(names, pool.log_weights.tolist(), strict=True))
    store(db, *figures, copies={"fair": 0, "twin": 0}, **weights)
    past = lives(db, names)
    ends = Moments(np.arange(len(past.ends)), past.ends)
    said = pool.probability(past.forecasts.at(ends, past.options))
    past.rescale(said, ends)

    db.execute("UPDATE forecast_resolution SET status = 'open', outcome = NULL")
    view = "choice_ensemble_forecast" if kind == "choice" else "ensemble_forecast"
    live = db.rows(f'SELECT * FROM skill.{view} ORDER BY question_id COLLATE "C", 2')
    assert len(live) > 30
    assert [row.probability for row in live] == approx(said, abs=1e-9, rel=0)


def as_the_manual_has_it(updates, in_force):
    """The objective of ln w for each name, ln s, ln a/s, b and ln decay, one example at a time.

    The turnout is that under the weights in force.
    """
    examples, left = [], tails(updates)
    for question, rows in groupby(updates, lambda row: row.question):
        rows = sorted(rows, key=lambda row: row.made)
        *_, outcome, _, resolved, opened, closes, _ = rows[0]
        rows = [row for row in rows if row.made < min(resolved, closes)]
        first = max(opened, min((row.made for row in rows), default=0))
        tail = min((left[row.forecaster, question] for row in rows), default=0)
        for now in (first + (closes - first) * k / 10 for k in (1, 3, 5, 7, 9)):
            said = {row.forecaster: row for row in rows if row.made <= now < resolved + tail}
            if said:
                due = max(resolved, closes)
                examples.append((rows[0].question, due, outcome, now, list(said.values())))
    resolutions = dict(example[:2] for example in examples).values()
    weights = [(1 + sum(r > e[1] for r in resolutions) / 500) ** -0.5 / 5 for e in examples]
    gains = [
        (
            row.forecaster,
            r,
            fmean((o.probability - y) ** 2 for o in said) - (row.probability - y) ** 2,
        )
        for r, (_, _, y, _, said) in zip(weights, examples, strict=True)
        for row in said
    ]
    variance = fmean([g**2 for *_, g in gains], [r for _, r, _ in gains])
    z = []
    for name in NAMES:
        shares, own = zip(*((r, g) for who, r, g in gains if who == name), strict=True)
        larger = max(variance, fmean(np.square(own), shares))
        z.append(np.dot(shares, own) / math.sqrt(larger * (sum(shares) + 25)))
    means = np.array([*np.divide(z, 2), 0, 0, 0, math.log(1 / 30)])

    def trust(w, decay, now, said):
        return np.array([w[row.forecaster] * math.exp(-decay * (now - row.made)) for row in said])

    voices = [trust(in_force[0], in_force[1].decay, *example[3:]) for example in examples]
    usual = fmean(
        [u.sum() ** 2 / (u @ u) for u in voices],
        [r * (len(u) > 1) for r, u in zip(weights, voices, strict=True)],
    )
    heavy = [
        fmean([in_force[0][row.forecaster] for row in example[4]], u)
        for example, u in zip(examples, voices, strict=True)
    ]
    scale = fmean(heavy, [r * (len(u) > 1) for r, u in zip(weights, voices, strict=True)])
    turnouts = [
        min((u.sum() ** 2 / (u @ u) - 1) / (usual - 1), w / scale, 1)
        for u, w in zip(voices, heavy, strict=True)
    ]

    def objective(theta):
        w, (ln_s, more, b, ln_decay) = dict(zip(NAMES, np.exp(theta), strict=False)), theta[3:]
        total = sum(((theta - means) / [1, 1, 1, 0.2, 0.2, 0.1, 1.5]) ** 2) / 2
        for r, t, (_, _, y, now, said) in zip(weights, turnouts, examples, strict=True):
            given = [row.probability for row in said]
            middle = fmean(given) if median(given) in (0, 1) else median(given)
            clipped = np.clip(given, min(0.01, middle), max(0.99, middle)).clip(1e-6, 1 - 1e-6)
            m = fmean(logit(clipped), trust(w, math.exp(ln_decay), now, said))
            p = expit((1 - t) * math.exp(ln_s) * m + t * (b + math.exp(ln_s + more) * m))
            total -= r * math.log(p if y else 1 - p)
        return total

    return objective, means, usual


def test_the_check_stores_the_minimum_of_the_stated_objective(office, monkeypatch):
    monkeypatch.setattr(fit, "_STEADY_TURNOUT", 0)
    office.check()
    weights, stored = in_force(office)
    objective, start, usual = as_the_manual_has_it(generated(0), (weights, stored))
    bounds = [(None, None)] * 3 + [(None, 0), (0, None)] + [(None, None)] * 2
    *log_weights, ln_s, more, b, ln_decay = minimize(objective, start, bounds=bounds).x
    shares = np.exp(log_weights) / np.exp(log_weights).sum()
    assert weights == approx(dict(zip(NAMES, shares, strict=True)), rel=1e-3)
    assert stored[:3] == approx((math.exp(ln_s + more), b, math.exp(ln_decay)), rel=1e-3, abs=1e-5)
    assert stored[5:] == approx((math.exp(ln_s), usual), rel=1e-3)
    assert weights["sharp"] > weights["fair"] > weights["poor"]


@pytest.mark.parametrize("groups", [(0, 1, 2), (0, 2, 2)])
def test_the_gradient_matches_finite_differences(office, groups):
    objective = objective_of(office, groups)
    for point in np.random.default_rng(0).normal(size=(5, len(objective.start))):
        slopes = approx_fprime(point, lambda at: objective(at)[0], 1e-7)
        assert objective(point)[1] == approx(slopes, abs=1e-5)


def test_sources_that_always_agree_stay_at_their_prior(db):
    for name in NAMES:
        db.answer(name, *record([0.1, 0.3], 30))
    objective = objective_of(db)
    assert fit.fit(objective).log_weights == approx(0, abs=1e-6)


def too_few_steps(_, monkeypatch):
    monkeypatch.setattr(fit, "_MOST_STEPS", 1)


def no_scipy(_, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)


def storing_does(db, what):
    db.execute(f"""
        CREATE OR REPLACE FUNCTION skill._store_fit(
            sharpness float8, bias float8, decay float8, questions bigint, log_weights jsonb,
            fitted_on jsonb DEFAULT NULL, lone_sharpness float8 DEFAULT 1,
            usual_voices float8 DEFAULT 1, copy_groups jsonb DEFAULT '{{}}')
        RETURNS void LANGUAGE sql AS 'SELECT {what}'""")


def slow_server(db, _):
    db.execute(f"ALTER DATABASE {db.name} SET statement_timeout = '2s'")
    storing_does(db, "pg_sleep(60)")


def lost_connection(db, _):
    storing_does(db, "pg_terminate_backend(pg_backend_pid())")


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (too_few_steps, "did not converge"),
        (no_scipy, "scipy"),
        (slow_server, "statement timeout"),
        (lost_connection, "connection"),
    ],
)
def test_a_failed_fit_keeps_the_last_good_one_and_the_verdicts(office, monkeypatch, mishap, cause):
    office.check()
    before = in_force(office)
    mishap(office, monkeypatch)
    office.policy(min_questions=25)
    for name in NAMES:
        office.run("source", "pin", name, "--reason", "to keep the members")

    result = office.run("check", "--quiet")
    assert "last good one stays in force" in result.stderr
    assert cause in result.stderr
    assert "unranked -> " in result.stdout
    assert (
        office.value("SELECT standing FROM skill.standing WHERE forecaster = 'poor'") == "retired"
    )
    assert in_force(office) == before
    latest = "SELECT forecaster, weight FROM skill.weight_history WHERE check_id = 2"
    assert dict(office.rows(latest)) == before[0]


def test_a_fit_stops_at_its_deadline(office):
    with pytest.raises(fit.Failure, match="--timeout"):
        fit.fit(objective_of(office), deadline=0)


def test_it_says_so_if_no_question_gives_an_example(db):
    brief = [Update("brief", k, 0.1 + 0.8 * (k % 2), k % 2, 0, 30, withdrawn=1) for k in range(25)]
    write(db, brief)
    assert "stood at 10, 30" in db.run("check", "--quiet").stderr


def test_a_dry_run_stores_no_fit(office):
    office.run("check", "--dry-run")
    assert in_force(office)[1] == (1, 0, 1 / 30, 0, None, 1, 1)


def test_each_check_leaves_the_weights_that_it_put_in_force(office):
    expected = []
    for check, ensemble in enumerate(["weighted", "learned"], 1):
        office.policy(ensemble=ensemble)
        office.check()
        expected += [(check, *row, ensemble) for row in in_force(office)[0].items()]
    history = office.rows("SELECT check_id, forecaster, weight, ensemble FROM skill.weight_history")
    assert len(history) == 6
    assert sorted(history) == sorted(expected)


def test_who_is_not_a_member_has_no_part_in_the_fit(db):
    db.answer("good", *record(GOOD, 60))
    db.answer("fair", *record([0.4], 60))
    db.check()
    weights, alone = in_force(db)
    db.answer("bad", *record(BAD, 60))
    db.answer("oracle", *record([0.01], 60))
    db.run("source", "register", "oracle", "--kind", "reference")
    db.check()
    assert in_force(db)[0] == approx(weights)
    assert in_force(db)[1][:4] == approx(alone[:4])


def test_a_new_version_has_the_old_ones_weight_until_its_own_verdict(db):
    db.answer("old", *record([0.1], 60))
    db.answer("fair", *record([0.4], 60))
    db.check()
    weight = in_force(db)[0]["old"]
    assert weight > 0.9
    db.run("source", "register", "new", "--new", "--replaces", "old")
    db.check()
    assert in_force(db)[0] == approx({"new": weight, "fair": 1 - weight})

    db.answer("new", *record([0.45], 60))
    db.check()
    assert in_force(db)[0]["new"] < 0.5


def test_a_reinstated_source_is_not_weighed_by_its_old_record(db):
    db.answer("good", *record(GOOD, 60))
    db.answer("mended", *record(BAD, 60))
    db.check()
    db.run("source", "reinstate", "mended", "--reason", "a sign was wrong")
    db.check()
    assert in_force(db)[0] == {"good": 1, "mended": 0}
    db.answer("good", *record(GOOD, 30))
    db.answer("mended", *record(GOOD, 30))
    db.check()
    assert in_force(db)[0] == approx({"good": 0.5, "mended": 0.5})


@pytest.mark.slow
def test_a_fit_is_kept_until_the_record_the_members_or_the_policy_change(db):
    def fitted_at():
        db.run("check")
        return db.value("SELECT check_id FROM skill.ensemble_fit")

    db.policy(min_questions=1000)
    db.answer("a", 0.5, [k % 2 for k in range(100)])
    assert (fitted_at(), fitted_at()) == (1, 1)
    db.answer("a", 0.5, [0, 1])
    assert fitted_at() == 1
    db.answer("a", 0.5, [0])
    assert fitted_at() == 4
    db.say("b", 0.5)
    assert fitted_at() == 5
    db.policy(forecast="latest")
    assert fitted_at() == 6
    db.execute("UPDATE forecast_resolution SET point_probability = 0.9")
    assert (fitted_at(), fitted_at()) == (7, 7)

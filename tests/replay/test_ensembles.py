from dataclasses import astuple

import pytest
from pytest import approx

import forecast_skill
from forecast_skill.ensemble import fit
from forecast_skill.history import tally
from tests.support.office import day
from tests.support.updates import Update, generated, withdrawing, write

POLICY = {"ensemble": "learned", "newcomers": "admit", "min_questions": 6, "resamples": 100}

_LIVE_UNTIL = """
    TRUNCATE forecast_resolution;
    INSERT INTO forecast_resolution SELECT * FROM all_rows WHERE forecast_at <= '{now}';
    UPDATE forecast_resolution SET withdrawn_at = NULL WHERE withdrawn_at > '{now}';
    UPDATE forecast_resolution SET status = 'open', outcome = NULL, resolved_at = NULL
    WHERE greatest(resolved_at, closes_at) > '{now}'"""


def scores(db, **keywords):
    return {row.ensemble: row for row in forecast_skill.replay(db.url, ensembles=True, **keywords)}


@pytest.mark.slow
@pytest.mark.parametrize(
    "policy",
    [
        {},
        {"ensemble": "weighted", "newcomers": "wait", "min_questions": 3},
        {"forecast": "lead", "lead_days": 3},
        None,
        {"heard": "everyone"},
    ],
    ids=["default", "weighted", "lead", "withdrawals", "everyone"],
)
def test_replay_scores_what_an_office_that_ran_every_day_would_have_published(db, policy):
    withdraws, policy = policy is None, policy or {}
    db.policy(**POLICY | policy)
    updates = [row for row in generated(2, questions=18) if max(row.resolved, row.closes) < 22]
    # A replay takes today's tails, which a check on an earlier night could not know.
    updates = [row._replace(resolved=max(row.resolved, row.closes)) for row in updates]
    updates += [
        row._replace(forecaster="fair 2") for row in updates[20::3] if row.forecaster == "poor"
    ]
    updates += [row._replace(forecaster="copy") for row in updates if row.forecaster == "sharp"]
    firsts = {row.question: row for row in updates}.values()
    updates += [row._replace(forecaster="odds", made=row.opened, probability=0.4) for row in firsts]
    write(db, withdrawing(updates) if withdraws else updates)
    db.run("source", "register", "odds", "--kind", "reference")
    db.run("source", "register", "fair 2", "--replaces", "fair")
    db.execute("CREATE TABLE all_rows AS TABLE forecast_resolution")
    db.execute("TRUNCATE skill._standing")
    for half_days in range(-5, 44):
        db.execute(_LIVE_UNTIL.format(now=(now := day(half_days / 2))))
        if now.hour == 0:
            forecast_skill.check(db.url)
        db.execute("SELECT skill.publish()")
        db.execute(
            "UPDATE skill._published SET published_at = %s WHERE published_at > %s", now, now
        )

    published = db.row("SELECT * FROM skill.published_score WHERE ensemble = 'published'")
    replayed = scores(db)[policy.get("ensemble", "learned").replace("weighted", "members_weighted")]
    assert published.n > 5
    assert (replayed.n, replayed.brier) == (published.n, approx(published.brier, abs=1e-7))
    for rival in db.rows("SELECT * FROM skill.published_score WHERE ensemble <> 'published'"):
        ours = scores(db)[rival.ensemble]
        assert (ours.difference, ours.difference_low, ours.difference_high) == approx(
            (rival.difference, rival.difference_low, rival.difference_high), abs=1e-7
        )


@pytest.mark.parametrize("forecast", ["average", "lead"])
def test_the_rivals_are_those_of_the_published_score(db, forecast):
    write(db, withdrawing(generated(1)))
    db.policy(**POLICY | {"min_questions": 1000, "forecast": forecast, "lead_days": 3})
    db.execute("""
        INSERT INTO skill._published (question_id, probability, members, published_at)
        SELECT DISTINCT question_id, 0.5, 1, opened_at FROM forecast_resolution""")
    replayed, (_, *rivals) = scores(db), db.rows("SELECT * FROM skill.published_score")
    assert len(rivals) == 2
    for rival in rivals:
        ours = replayed[rival.ensemble]
        assert (ours.forecaster, ours.n, ours.brier) == (
            rival.forecaster,
            rival.n,
            approx(rival.brier),
        )


def test_a_replaced_version_stands_no_longer_for_the_rivals(db):
    rows = [("old", 0.9, 0), ("other", 0.6, 0), ("new", 0.2, 2)]
    write(db, [Update(name, "q", p, True, made, 10) for name, p, made in rows])
    write(db, [Update(name, "r", 1 - p, False, made, 10) for name, p, made in rows[:2]])
    db.run("source", "register", "new", "--replaces", "old")
    db.policy(**POLICY, forecast="average")
    told = scores(db)
    assert told["everyone_equally"].brier == approx(0.2 * 0.25**2 + 0.8 * (0.6**2 + 0.4**2) / 2)
    assert told["best_in_hindsight"].forecaster == "other"


def test_what_is_learned_after_the_close_comes_too_late(db):
    said = {"low": 0.3, "high": 0.7}
    write(db, [Update(n, k, said[n], True, 0, 20 + k, 0, 10) for n in said for k in range(20)])
    db.policy(**POLICY)
    assert scores(db)["learned"].brier == approx(0.25)


@pytest.mark.classic
@pytest.mark.parametrize("newcomers", ["wait", "admit"])
def test_learned_adds_its_rows_and_changes_no_other(db, newcomers):
    write(db, [r._replace(made=None) if r.forecaster == "fair" else r for r in generated(0)])
    db.policy(min_questions=6, resamples=100, newcomers=newcomers)
    plain = forecast_skill.replay(db.url)
    learned = forecast_skill.replay(db.url, policy={"ensemble": "learned"})
    assert "Fitted the learned ensemble on" in learned.notes[0]
    added = [learned.ensembles.pop(3).ensemble for _ in range(2)]
    assert added == ["learned", "learned_from_everyone"]
    for row, before in zip(learned.ensembles, plain.ensembles, strict=True):
        assert astuple(row)[:4] == approx(astuple(before)[:4])
    assert (learned, learned.unanswered) == (plain, plain.unanswered)


@pytest.mark.parametrize("forecast", ["latest", "average", "lead"])
def test_an_outcome_that_came_after_a_night_changes_nothing_said_of_it(db, forecast):
    write(db, generated(3))
    db.policy(**POLICY, forecast=forecast, lead_days=3, rules="steady")
    cut = day(25).date()

    def told():
        whole = forecast_skill.replay(db.url)
        return [c for c in whole if c.night < cut], scores(db, until=cut), list(whole.ensembles)

    changes, until_then, overall = told()
    db.execute(
        "UPDATE forecast_resolution SET outcome = NOT outcome WHERE resolved_at > %s", day(24.5)
    )
    assert changes
    assert until_then["learned"].n > 5
    assert told()[:2] == (changes, until_then)
    assert told()[2] != overall


@pytest.mark.classic
def test_two_periods_add_up_to_the_whole(db):
    write(db, generated(3))
    db.policy(**POLICY)
    cut = day(25).date()
    whole, *parts = (scores(db, **part)["learned"] for part in ({}, {"until": cut}, {"since": cut}))
    assert whole.n * whole.brier == approx(sum(part.n * part.brier for part in parts))


def test_a_crowd_is_mixed_in_parts_to_the_same_result(db, monkeypatch):
    write(db, generated(0))
    db.policy(**POLICY, forecast="average")
    whole = [row.brier for row in scores(db).values()]
    monkeypatch.setattr(tally, "_MOST_ROWS_AT_ONCE", 5)
    assert [row.brier for row in scores(db).values()] == approx(whole)


def test_fits_that_fail_are_counted(db, monkeypatch):
    write(db, generated(0))
    monkeypatch.setattr(fit, "_MOST_STEPS", 1)
    assert "Fits that failed" in forecast_skill.replay(db.url, policy=POLICY).notes[0]


def test_an_empty_database_has_no_ensemble(db):
    assert scores(db) == {}

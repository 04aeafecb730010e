import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest
from pytest import approx
from scipy.stats import ttest_rel

import forecast_skill
from tests.support.office import day
from tests.support.server import visit
from tests.support.updates import Update, brier, by_question, day_by_day, generated, write


@pytest.fixture
def db(db):
    db.policy(newcomers="admit")
    return db


def publish(db):
    return db.value("SELECT skill.publish()")


def record(db):
    return db.rows("SELECT question_id, probability, members FROM skill.published")


def had_published(db, updates):
    """As if each had been published at the time at which it was made."""
    db.connection.cursor().executemany(
        "INSERT INTO skill._published VALUES (DEFAULT, %s, %s, 1, %s)",
        [(u.question, u.probability, day(u.made)) for u in sorted(updates, key=lambda u: u.made)],
    )


def scores(db):
    return {row.ensemble: row for row in db.rows("SELECT * FROM skill.published_score")}


def test_only_a_figure_that_has_changed_is_recorded(db):
    db.say("a", 0.25, "rain", made=0)
    db.say("a", 0.5, "snow", made=0)
    db.say(None, 0.5, "unanswered", made=0)
    db.forecast("a", "resolved")
    assert db.run("publish").stdout == "Published. Figures that changed: 2.\n"
    assert forecast_skill.publish(db.url)[0].changed == 0

    db.say("b", 0.75, "rain", made=0)
    assert db.run("publish", "--quiet").stdout == ""
    db.say("b", 0.25, "rain", made=1)
    assert publish(db) == 1
    rain = [row[1:] for row in record(db) if row.question_id == "rain"]
    assert (rain, len(record(db))) == ([(0.25, 1), (0.5, 2), (0.25, 2)], 4)


def test_a_question_of_any_length_is_published(db):
    for (index,) in db.rows("SELECT indexname FROM pg_indexes WHERE indexdef ~ 'public.*question'"):
        db.execute(f"DROP INDEX {index}")
    db.say("a", 0.5, "".join(f"{k * k:x}" for k in range(5000)), made=0)
    assert [publish(db), publish(db)] == [1, 0]


def test_a_transaction_that_began_earlier_cannot_date_a_figure_back(db):
    db.say("a", 0.25, "rain", made=0)
    with db.connection.transaction():
        began, before = db.row("SELECT now(), clock_timestamp()")
        publish(db)
    assert began <= before < db.value("SELECT published_at FROM skill.published")


def test_two_publishes_at_once_record_a_figure_once(db):
    db.say("a", 0.25, "rain", made=0)
    db.execute(f"ALTER DATABASE {db.name} SET default_transaction_isolation = serializable")
    with ThreadPoolExecutor() as pool:
        with db.connection.transaction():
            assert publish(db) == 1
            second = pool.submit(forecast_skill.publish, db.url)
            while not (second.done() or db.rows("SELECT pid FROM pg_locks WHERE NOT granted")):
                time.sleep(0.01)
        assert second.result()[0].changed == 0
    assert len(record(db)) == 1


def test_a_caller_whose_snapshot_misses_a_publish_must_try_again(db):
    db.say("a", 0.25, "rain", made=0)
    with visit(db.url) as late:
        late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        publish(db)
        with pytest.raises(psycopg.errors.SerializationFailure):
            publish(late)
    assert len(record(db)) == 1


def test_it_does_not_wait_for_a_check(db):
    db.say("a", 0.25, "rain", made=0)
    with db.connection.transaction():
        db.value("SELECT skill.refresh()")
        assert forecast_skill.publish(db.url, timeout=5)[0].changed == 1


def test_without_a_question_column_it_says_what_to_bind(db):
    db.run("bind", "question=")
    assert "bind question=" in db.run("publish", expect=1).stderr
    assert scores(db) == {}


@pytest.mark.parametrize("forecast", ["latest", "first", "average", "lead"])
def test_the_record_scores_as_a_source_that_said_the_same(db, forecast):
    db.policy(forecast=forecast, lead_days=3, min_questions=1)
    updates = generated(0)
    write(db, updates)
    had_published(db, [row for row in updates if row.forecaster == "sharp"])
    source, ours = db.leaderboard()["sharp"], scores(db)
    columns = ("n", "brier", "reference_brier", "skill", "time_covered")
    assert [getattr(ours["published"], c) for c in columns] == approx(
        [getattr(source, c) for c in columns]
    )
    pair = "SELECT n, brier_a, brier_b, low, high FROM skill.compare(%s, 'fair')"
    assert db.row(pair, "published") == approx(db.row(pair, "sharp"))
    assert (ours["best_in_hindsight"].forecaster, ours["everyone_equally"].n) == ("sharp", source.n)


def test_the_mean_of_everyone_is_that_of_what_stood_each_day(db):
    db.policy(forecast="average")
    updates = generated(1)
    write(db, updates)
    had_published(db, [row._replace(made=-5) for row in updates])
    days = day_by_day(updates)
    # After an early resolution it stands until the first source's tail is over.
    by_day = days.groupby(["question", "day"])
    days["probability"] = by_day.probability.transform("mean")
    days["share"] = by_day.share.transform("min")
    everyone = days.groupby("question").forecaster.transform("nunique")
    days = days[~days.is_tail | (by_day.day.transform("size") == everyone)]
    days = days.drop_duplicates(["question", "day"]).assign(forecaster="everyone")
    expected = by_question(days.assign(loss=(days.probability - days.outcome) ** 2))
    ours = scores(db)["everyone_equally"]
    assert (ours.n, ours.brier) == (len(expected), approx(brier(expected)))


@pytest.mark.classic
def test_the_rivals_are_scored_on_the_published_questions_alone(db):
    said = {"steady": [0.6, 0.6, 0], "patchy": [0.8, 0.2, 1], "lucky": [1], "yardstick": [1, 1, 1]}
    write(db, [Update(name, k, p, True, 0, 5) for name in said for k, p in enumerate(said[name])])
    db.run("source", "register", "yardstick", "--kind", "reference")
    # The last two come too late.
    figures = [("0", 0.9, 1), ("1", 0.7, 1), ("1", 1, 5), ("2", 1, 6)]
    had_published(db, [Update(None, question, p, True, at, 5) for question, p, at in figures])
    assert [row[:4] for row in scores(db).values()] == [
        ("published", None, 2, approx((0.1**2 + 0.3**2) / 2)),
        ("everyone_equally", None, 2, approx((0.2**2 + 0.6**2) / 2)),
        ("best_in_hindsight", "steady", 2, approx(0.4**2)),
    ]


def test_the_best_source_takes_the_mean_where_it_skips_and_is_no_passer_by(db):
    said = {"high": [0.9, 0.8], "low": [0.7, 0.3, 0.6], "easy": [0.85], "lucky": [None, None, 1]}
    rows = [(name, k, p) for name in said for k, p in enumerate(said[name]) if p]
    write(db, [Update(name, k, p, True, 0, 5) for name, k, p in rows])
    had_published(db, [Update(None, str(k), 0.5, True, 0, 5) for k in range(3)])
    assert scores(db)["best_in_hindsight"][1:4] == ("high", 3, approx((0.01 + 0.04 + 0.04) / 3))
    db.execute("UPDATE forecast_resolution SET point_probability = 0.3 WHERE forecaster = 'high'")
    for fewest, best in [(1, "easy"), (2, "low")]:
        db.policy(min_questions=fewest)
        assert scores(db)["best_in_hindsight"].forecaster == best
        assert forecast_skill.replay(db.url, ensembles=True)[-1].forecaster == best


def test_the_gap_to_a_rival_has_the_interval_of_a_paired_test_by_days(db):
    generator = np.random.default_rng(0)
    ours, theirs = generator.random((2, 60))
    outcomes, days = generator.random(60) < ours, np.arange(60) // 3
    # A day's three questions are alike, so there are twenty results.
    ours, theirs, outcomes = ours[days], theirs[days], outcomes[days]
    for name, said, store in [("a", theirs, write), (None, ours, had_published)]:
        rows = zip(
            map(str, range(60)), said.tolist(), outcomes.tolist(), days.tolist(), strict=True
        )
        store(db, [Update(name, k, p, y, at, at + 1) for k, p, y, at in rows])
    test = ttest_rel(((ours - outcomes) ** 2)[::3], ((theirs - outcomes) ** 2)[::3])
    low, high = test.confidence_interval()
    for rival in ("everyone_equally", "best_in_hindsight"):
        assert scores(db)[rival][-3:] == approx(((low + high) / 2, low, high))
    assert scores(db)["published"][-3:] == (None, None, None)
    (pair,) = db.json("compare", "a", "published")
    assert (pair["n"], pair["low"], pair["high"]) == approx((60, -high, -low))

    db.policy(min_questions=61)
    assert scores(db)["everyone_equally"][-3:] == (approx((low + high) / 2), None, None)


def test_compare_takes_the_name_published_for_the_figure_unless_a_source_has_it(db):
    db.forecast("a", probability=0.9)
    assert "no figure has been published" in db.run("compare", "a", "published", expect=1).stderr
    had_published(db, [Update(None, "q", 0.6, True, 0, 1)])
    db.forecast(None, probability=0.1)
    assert db.value("SELECT brier_b FROM skill.compare('a', 'published')") == approx(0.4**2)
    assert "twice" in db.run("compare", "published", "published", expect=1).stderr
    db.forecast("published", probability=0.8)
    assert db.value("SELECT brier_b FROM skill.compare('a', 'published')") == approx(0.2**2)


def test_the_rivals_start_when_the_record_does(db):
    db.policy(forecast="average")
    rows = [(0.1, 0), (0.6, 5), (0.8, 9)]
    write(db, [Update("a", y, abs(1 - y - p), y, at, 10) for y in (0, 1) for p, at in rows])
    had_published(db, [Update(None, str(y), abs(1 - y - 0.9), y, 8, 10) for y in (0, 1)])
    rival = (0.4**2 + 0.2**2) / 2
    assert [(row.brier, row.time_covered) for row in scores(db).values()] == [
        approx((loss, 0.2)) for loss in (0.1**2, rival, rival)
    ]


def test_a_figure_stays_on_the_record_whatever_becomes_of_the_forecast_behind_it(db):
    db.policy(forecast="average")
    # The engine has overwritten its first forecast.
    write(db, [Update("a", "q", 0.9, True, 9, 10)])
    had_published(db, [Update(None, "q", p, True, at, 10) for p, at in [(0.1, 0), (0.9, 9)]])
    ours = scores(db)["published"]
    assert ours.brier == approx(0.9 * 0.9**2 + 0.1 * 0.1**2)
    assert scores(db)["best_in_hindsight"].time_covered == approx(0.1)
    for change in ("--knowledge-cutoff=2025-01-01", "--kind=reference"):
        db.run("source", "register", "a", change)
        assert scores(db) == {"published": ours}


def test_it_is_scored_without_any_time_bound(db):
    db.run("bind", "forecast_at=", "resolved_at=", "opened_at=", "closes_at=")
    db.say("a", 0.25, "rain", made=0)
    publish(db)
    assert scores(db) == {}
    db.execute("UPDATE forecast_resolution SET status = 'resolved', outcome = false")
    assert [row.brier for row in scores(db).values()] == [0.0625] * 3


@pytest.mark.slow
def test_a_downgrade_does_not_discard_the_record_unasked(db):
    db.say("a", 0.25, "rain", made=0)
    publish(db)
    assert "the published forecasts" in db.run("downgrade", "0003", expect=1).stderr
    assert "the published forecasts" in db.run("downgrade", expect=1).stderr
    assert len(record(db)) == 1
    db.run("downgrade", "0003", "--discard-data")

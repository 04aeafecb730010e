import psycopg
import pytest
from pytest import approx

from tests.support.records import BAD, GOOD, record

pytestmark = pytest.mark.classic

FAIR = [0.4]  # Skill +0.36.


def weights(db):
    return dict(db.rows("SELECT * FROM skill.ensemble_weights"))


def published(db, question="next"):
    row = db.row("SELECT * FROM skill.ensemble_forecast WHERE question_id = %s", question)
    assert row.probability == row.weighted_probability
    return row[1:4]


@pytest.fixture
def db(db):
    db.answer("good", *record(GOOD, 50))
    db.answer("fair", *record(FAIR, 50))
    db.check()
    return db


def test_weights_follow_skill_and_shrink_for_a_short_record(db):
    assert weights(db) == approx({"good": 0.64, "fair": 0.36})
    db.answer("veteran", *record(GOOD, 450))
    db.check()
    assert weights(db)["veteran"] / weights(db)["good"] == approx((450 / 500) / (50 / 100))
    assert sum(weights(db).values()) == approx(1)


def test_members_without_positive_skill_weigh_equally_only_among_themselves(db):
    for name in ("even", "also even"):
        db.answer(name, *record([0.5], 30))
    db.check()
    db.say("even", 0.2)
    db.say("also even", 0.4)
    assert weights(db)["even"] == 0
    assert published(db) == approx((2, 0.3, 0.3))

    for name in ("good", "fair"):
        db.run("source", "retire", name, "--reason", "gone")
    assert weights(db) == {"even": 0.5, "also even": 0.5}


def test_the_means_are_over_the_members_who_answered(db):
    db.say("good", 0.9)
    assert published(db) == approx((1, 0.9, 0.9))
    db.say("fair", 0.4)
    assert published(db) == approx((2, 0.65, 0.64 * 0.9 + 0.36 * 0.4))


def test_each_member_gives_its_latest_valid_forecast(db):
    for made, probability in [(2, 0.6), (1, 0.1), (3, 1.2), (4, None), (5, float("nan"))]:
        db.say("good", probability, made=made)
    db.forecast("good", "next", 0.99, None, status="open", made=7, resolved=6)
    assert published(db) == approx((1, 0.6, 0.6))


def test_nobody_but_a_member_moves_it(db):
    outsiders = {"shadow": (BAD, 30), "retired": (BAD, 60), "unranked": (GOOD, 10)}
    for name, (errors, n) in {**outsiders, "reference": (GOOD, 60)}.items():
        db.answer(name, *record(errors, n))
        db.say(name, 0.01)
    db.say(None, 0.01)
    db.run("source", "register", "reference", "--kind", "reference")
    assert all(db.check()[name].standing == name for name in [*outsiders, "reference"])

    db.say("good", 0.9)
    assert published(db) == approx((1, 0.9, 0.9))
    db.execute("DELETE FROM forecast_resolution WHERE forecaster ~ 'good|ref' AND status = 'open'")
    assert published(db) == (0, None, None)


def test_resolved_questions_are_not_published(db):
    db.say("good", 0.99, question="q000001")
    assert db.rows("SELECT * FROM skill.ensemble_forecast") == []


@pytest.mark.parametrize("preset", ["classic", "recommended"])
def test_one_question_is_an_index_look_up(db, preset):
    db.run("policy", "use", preset)
    db.answer("history", *record(GOOD, 20_000))
    db.say("good", 0.9)
    db.execute("CREATE INDEX by_question ON forecast_resolution (question_id)")
    db.execute("ANALYZE")
    plan = db.rows("EXPLAIN SELECT * FROM skill.ensemble_forecast WHERE question_id = 'next'")
    scans = [line for (line,) in plan if "Scan" in line and "forecast_resolution" in line]
    assert not any("Seq Scan" in scan for scan in scans)
    # The index of options is empty.
    scans = [scan for scan in scans if "option_order_idx" not in scan]
    assert sum("Index Cond" in line and "'next'" in line for (line,) in plan) == len(scans) > 0


@pytest.mark.parametrize(
    "query",
    [
        "count(*) FROM {}",
        "* FROM {}",
        "* FROM {} WHERE question_id = 'q'",
        "* FROM {} WHERE members > 0 AND weighted_probability > 0 AND probability IS NOT NULL",
    ],
)
def test_without_a_question_column_it_says_what_to_bind(db, query):
    db.execute("""SELECT skill.bind('{"question": ""}')""")
    with pytest.raises(psycopg.Error, match="needs the role question"):
        db.rows("SELECT " + query.format("skill.ensemble_forecast"))

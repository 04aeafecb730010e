"""A question of weight 2 scores as it would if it stood twice in one event, but counts once."""

import math

import pytest
from pytest import approx

import forecast_skill
from tests.laws.offices import UntidyOffice
from tests.support.records import GOOD, record

DOUBLED = "right(question_id, 1) IN ('0', '3', '5', '8')"
TWICE = f"""
    INSERT INTO forecast_resolution (
        forecaster, question_id, option, point_probability, outcome, status, topic, event,
        forecast_at, resolved_at, opened_at, closes_at, withdrawn_at)
    SELECT
        forecaster, question_id || ' again', option, point_probability, outcome, status, topic,
        event, forecast_at, resolved_at, opened_at, closes_at, withdrawn_at
    FROM forecast_resolution WHERE {DOUBLED} ORDER BY id"""
PUBLISH = """
    TRUNCATE skill._published;
    INSERT INTO skill._published (question_id, probability, members, published_at)
    SELECT question_id, point_probability, 1, forecast_at FROM forecast_resolution
    WHERE forecaster = 'fair' AND option IS NULL AND forecast_at IS NOT NULL ORDER BY id"""
FIGURES = [
    *(
        f"forecaster, base_rate, brier, reference_brier, skill, time_covered FROM skill.{board}"
        for board in ("leaderboard_for()", "leaderboard_for(against => 'fair')")
    ),
    "forecaster, adjusted_brier, peer_score FROM skill.adjusted_leaderboard",
    "forecaster, log_loss, log_skill FROM skill.log_scores",
    "forecaster, brier, reliability, resolution FROM skill.decomposition",
    "forecaster, brier, skill FROM skill.choice_scores",
    "forecaster || period_start, skill, cumulative_skill FROM skill.skill_over_time()",
    "bin, mean_probability, observed_rate, rate_low FROM skill.calibration('wild')",
    "'pair', difference, std_error FROM skill.compare('sharp', 'wild', 'event')",
    "ensemble, brier, skill, time_covered FROM skill.published_score",
]


def figures(db):
    db.execute(PUBLISH)
    found = {
        (query, key, place): value
        for query in FIGURES
        for key, *values in db.rows(f"SELECT {query}")
        for place, value in enumerate(values)
    }
    for verdict in forecast_skill.check(db.url, dry_run=True):
        found[verdict.forecaster] = verdict.skill
    return found


def test_weight_two_is_twice_in_one_event(db, seed):
    office = UntidyOffice(seed)
    office.missing -= {"event", "forecast_at"}
    office.write(db)
    # What counts questions would differ: the guess of a schedule, and the size of a family.
    reference = ["own", "pooled", "known"][seed % 3]
    db.policy(deadline_days="0", min_questions=1, reference=reference)
    counted = {name: row.n for name, row in db.leaderboard().items()}
    plain = figures(db)

    db.execute(f"UPDATE forecast_resolution SET question_weight = 2 WHERE {DOUBLED}")
    weighted = figures(db)
    assert {name: row.n for name, row in db.leaderboard().items()} == counted
    assert weighted != approx(plain)

    db.execute(f"UPDATE forecast_resolution SET question_weight = NULL; {TWICE}")
    assert weighted == approx(figures(db), abs=1e-8)


@pytest.mark.parametrize("preset", ["classic", "recommended"])
def test_evidence_goes_by_the_questions_that_weigh(db, preset):
    db.run("policy", "use", preset)
    outcomes = [k // 4 % 2 for k in range(200)]
    for name, is_right_if_heavy in [("good", True), ("bad", False)]:
        said = [
            0.9 if y == ((k % 4 == 0) == is_right_if_heavy) else 0.1 for k, y in enumerate(outcomes)
        ]
        db.answer(name, said, outcomes)
    db.execute("""
        UPDATE forecast_resolution SET question_weight =
            CASE mod(right(question_id, 3)::integer, 4) WHEN 0 THEN 4 ELSE 1e-6 END""")
    verdicts = db.check()
    assert verdicts["good"].evidence < 1 < 1000 < verdicts["bad"].evidence


def test_a_record_that_rests_on_two_questions_has_a_wide_live_interval(db):
    db.answer("a", *record(GOOD, 200))
    db.execute("UPDATE forecast_resolution SET question_weight = 1000 WHERE id IN (1, 2)")
    row = db.leaderboard()["a"]
    # Student's t on one degree of freedom.
    assert row.skill - row.skill_low >= 12.7 * row.std_error


def test_by_arithmetic(db, load):
    load(
        db,
        "forecaster,question,probability,outcome,question_weight\n"
        "a,heavy,0.9,1,3\na,plain,0.4,0,\na,dropped,0.99,0,0\n",
    )
    (row,) = db.leaderboard("min_questions => 1").values()
    assert (row.n, row.base_rate, row.brier) == approx((2, 3 / 4, (3 * 0.01 + 0.16) / 4))
    assert row.skill == approx(1 - 0.0475 / (3 / 16))
    assert dict(db.rows("SELECT question_id, question_weight FROM skill.scored")) == {
        "heavy": 3,
        "plain": 1,
    }
    assert db.rows("SELECT question_id, reason FROM skill.excluded") == [("dropped", "zero_weight")]


@pytest.mark.parametrize(
    ("weight", "counts"),
    [(1e-6, True), (1e6, True), *((bad, False) for bad in (9e-7, 1.1e6, -1, math.nan, math.inf))],
)
def test_a_weight_out_of_range_leaves_its_question_out(db, weight, counts):
    db.answer("a", *record(GOOD, 30))
    db.execute("UPDATE forecast_resolution SET question_weight = %s WHERE id = 1", weight)
    assert db.check()["a"].n == 29 + counts
    assert db.value("SELECT bad_weight FROM skill.coverage") == 1 - counts


@pytest.mark.slow
def test_the_fit_the_replay_and_contribution_go_by_the_weights(db):
    office = UntidyOffice(1, questions=120)
    office.missing = set()
    office.write(db)
    db.policy(deadline_days="0", min_questions=1, ensemble="learned")
    for name in office.contenders:
        db.run("source", "pin", name, "--reason", "to keep the members")

    def fitted():
        db.run("check")
        scores = db.json("replay", "--ensembles")
        everyone = next(row["brier"] for row in scores if row["ensemble"] == "everyone_equally")
        return [everyone, *db.row("SELECT sharpness, bias FROM skill.ensemble_fit")]

    plain = fitted()
    db.execute(f"UPDATE forecast_resolution SET question_weight = 2 WHERE {DOUBLED}")
    weighted = fitted()
    db.execute(f"UPDATE forecast_resolution SET question_weight = NULL; {TWICE}")
    twice = fitted()
    assert weighted[0] == approx(twice[0]) != plain[0]
    # The fit forgets by the number of questions since, which differs a little.
    assert math.dist(weighted[1:], twice[1:]) < math.dist(plain[1:], twice[1:]) / 3


@pytest.mark.slow
def test_an_upgrade_only_offers_the_role_and_a_downgrade_does_not_misread_it(db):
    db.forecast("a")
    db.execute("UPDATE forecast_resolution SET question_weight = 0")
    assert "question_weight=question_weight" in db.run("downgrade", "0005", expect=1).stderr
    db.run("downgrade", "0005", "--allow-misreading")
    db.run("upgrade")
    assert db.rows("TABLE skill.scored") == []

    db.run("bind", "question_weight=")
    db.run("downgrade", "0005")
    assert "question_weight" in db.run("upgrade").output
    assert len(db.rows("TABLE skill.scored")) == 1

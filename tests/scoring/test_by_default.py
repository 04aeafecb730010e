"""Tables that mislead, each with the figures that someone who sets no option must get."""

import pytest
from pytest import approx

from tests.support.office import CASES, run
from tests.support.server import visit


def skills(db):
    """Each source's questions and skill, on which the check and the leaderboard agree."""
    db.policy(min_questions=1)
    found = {name: (row.n, row.skill) for name, row in db.check().items() if row.n}
    assert {name: approx((row.n, row.skill)) for name, row in db.leaderboard().items()} == found
    return {name: (n, round(skill, 3)) for name, (n, skill) in found.items()}


def reasons(db):
    rows = db.rows("SELECT forecaster, reason, count(*) FROM skill.excluded GROUP BY 1, 2")
    return {row[:2]: row.count for row in rows}


@pytest.mark.parametrize("forecast", ["average", "latest", "first"])
def test_a_backfill_without_times_has_nothing_scored(db, forecast):
    db.case("leak_no_time")
    db.policy(forecast=forecast)
    assert skills(db) == {"honest": (30, 0.738)}
    assert reasons(db) == {("backfill", "no_time"): 30}


def test_a_correction_in_the_last_hour_counts_for_an_hour(db):
    db.case("latest_waiting")
    assert sorted(skill for _, skill in skills(db).values()) == [-2.851, 0.738]
    assert db.leaderboard()["early"].rank == 1


def test_a_feed_whose_last_row_is_the_answer_is_scored_until_then(db):
    db.run("load", CASES / "last_row_is_the_answer.csv")
    assert skills(db) == {"feed": (4, -0.44)}
    assert reasons(db) == {("feed", "states_outcome"): 4}


@pytest.mark.parametrize("forecast", ["average", "latest", "first"])
def test_an_early_yes_waits_for_its_close(db, forecast):
    db.case("yes_early")
    db.policy(forecast=forecast)
    assert skills(db) == {"alarmist": (50, -0.439), "calibrated": (50, 0.286)}
    assert {reason for _, reason in reasons(db)} == {"not_yet_due"}


def test_always_saying_no_does_not_pay_where_nobody_updates(db):
    db.case("average_always_no")
    found = skills(db)
    assert (found["always_no"][1], found["base_rate"][1]) == (-0.316, 0)


def test_exaggerating_does_not_pay_with_or_without_a_close(db):
    db.case("average_no_close")
    # Each says its figure for a day, and then 0 for the 39 days of each of the 76 NOs.
    reference = 24 * 76 * 40 / (24 + 76 * 40)
    right = {
        name: (100, round(1 - (24 * (1 - said) ** 2 + 76 * said**2) / reference, 3))
        for name, said in {"honest": 0.24, "exaggerates": 0.93}.items()
    }
    assert skills(db) == right
    db.execute("""
        UPDATE forecast_resolution AS f SET closes_at = interval '960 hours' + (
            SELECT min(forecast_at) FROM forecast_resolution WHERE question_id = f.question_id)""")
    assert skills(db) == right


def test_a_status_matches_whatever_its_case_or_outer_spaces(db):
    db.case("status_case")
    assert list(skills(db).values()) == [(90, -0.976)]
    db.execute("UPDATE forecast_resolution SET status = ' RESOLVED ' WHERE id % 2 = 0")
    db.forecast("new", "next", 0.4, None, status="Pending ", resolved=None)
    assert list(skills(db).values()) == [(90, -0.976)]
    assert db.value("SELECT open FROM skill.coverage WHERE forecaster = 'new'") == 1


def test_an_outcome_that_cannot_be_null_waits_for_a_resolution_time(unbound):
    unbound.execute((CASES / "no_status.sql").read_text())
    unbound.run("upgrade")
    assert skills(unbound) == {"good": (40, 0.952)}
    assert unbound.value("SELECT open FROM skill.coverage") == 60


@pytest.fixture
def backtest(unbound):
    unbound.execute((CASES / "unbound_columns.sql").read_text())
    told = unbound.run("upgrade").stderr
    assert "bind question=qid" in told
    assert "bind forecast_at=created_at" in told
    return unbound


@pytest.mark.parametrize("command", ["check", "replay"])
def test_a_record_that_unbound_columns_show_to_be_false_is_refused(backtest, command):
    refusal = backtest.run(command, expect=1).stderr
    assert "forecast-skill bind question=qid forecast_at=created_at" in refusal
    assert backtest.value("SELECT count(*) FROM skill.check_run") == 0

    backtest.run("bind", "question=qid")
    assert "qid" not in backtest.run(command, expect=1).stderr
    backtest.run("bind", "forecast_at=created_at")
    assert backtest.check()["backtest"].n == 0


def test_a_role_that_is_left_empty_on_purpose_is_not_asked_for_again(backtest):
    backtest.run("bind", "question=", "forecast_at=")
    assert backtest.check()["backtest"].n == 30
    assert "bind" not in backtest.run("upgrade").stderr


def test_likely_columns_that_show_nothing_false_stop_no_check(backtest):
    backtest.execute("""
        UPDATE forecast_resolution SET qid = id, created_at = '2025-01-01Z';
        ALTER TABLE forecast_resolution ADD question_type text DEFAULT 'binary'""")
    assert backtest.check()["backtest"].n == 30


def test_cron_which_may_not_look_at_them_asks_for_them_to_be_settled(backtest, server):
    cron = server.role()
    backtest.run("grant", cron, "--as", "cron")
    with visit(server.cluster.url(backtest.name, cron)) as session:
        assert f'{cron} may not see whether "qid"' in session.run("check", expect=1).stderr
        backtest.run("bind", "question=qid", "forecast_at=")
        assert session.check()["backtest"].n == 5


@pytest.mark.slow
def test_a_file_of_updates_whose_time_column_is_not_mapped_is_refused(db):
    path = CASES / "demo_time_column.csv"
    assert '"timestamp"' in db.run("load", path, expect=1).stderr
    assert '"timestamp"' in run("demo", path, expect=1).stderr
    assert db.value("SELECT count(*) FROM forecast_resolution") == 0

    db.run("load", path, "--map", "forecast_at=", "--dry-run")
    db.run("load", path, "--map", "forecast_at=timestamp")
    assert db.value("SELECT count(forecast_at) FROM forecast_resolution") == 60


@pytest.mark.parametrize("symptom", ["stuck", "inverted"])
def test_a_broken_source_is_out(db, symptom):
    db.case(symptom)
    owl = db.check()["owl"]
    assert (owl.standing, owl.cause) == ("shadow", symptom)
    assert "owl" not in dict(db.rows("SELECT forecaster, weight FROM skill.ensemble_weights"))


def test_nobody_is_stuck_on_a_run_of_long_shots(db):
    db.case("stuck_false_alarm")
    assert [row.in_ensemble for row in db.check().values()] == [True, True]


def test_a_stale_forecast_fades_and_a_figure_that_is_left_with_no_member_is_withdrawn(db):
    db.case("stale")
    db.check()
    assert db.value("SELECT probability FROM skill.ensemble_forecast") > 0.9

    assert db.value("SELECT skill.publish()") == 1
    for name in ("live", "left"):
        db.run("source", "retire", name, "--reason", "broken")
    assert [db.value("SELECT skill.publish()") for _ in range(2)] == [1, 0]
    assert db.rows("SELECT members, probability FROM skill.published")[1:] == [(0, None)]


def test_a_retired_source_that_returns_under_another_name_moves_nothing(db):
    db.case("newcomer")
    db.check()
    z1, z2 = db.rows("SELECT members, probability FROM skill.ensemble_forecast")
    assert z1 == z2
    weights = dict(db.rows("SELECT forecaster, weight FROM skill.ensemble_weights"))
    assert weights == {"owl": 1, "Mole": 0}

    db.say("Mole", 0.7, "z3")
    assert db.value("SELECT members FROM skill.ensemble_forecast WHERE question_id = 'z3'") == 1


def test_a_source_of_percentages_is_not_ranked_on_its_zeros_and_ones(db):
    db.case("percent_scale")
    (verdict,) = db.check().values()
    assert (verdict.in_ensemble, verdict.skill, db.leaderboard()) == (False, None, {})
    assert "percentages" in verdict.reason
    assert reasons(db) == {("percent", "percent_scale"): 40, ("percent", "bad_probability"): 60}


def test_a_member_that_turns_to_percentages_is_out_until_it_turns_back(db):
    db.case("percent_published")
    assert db.check()["m"].standing == "shadow"
    assert db.value("SELECT count(probability) FROM skill.ensemble_forecast") == 0
    assert db.json("replay")[-1]["reason"] == db.check()["m"].reason

    db.execute("""
        UPDATE forecast_resolution SET point_probability = point_probability / 100
        WHERE status = 'open'""")
    assert db.check()["m"].standing == "promoted"


def test_a_final_retirement_is_lifted_once_its_outcomes_are_corrected(db):
    db.case("final_then_corrected")
    assert db.check()["good"].final
    db.execute("UPDATE forecast_resolution SET outcome = NOT outcome")
    good = db.check()["good"]
    assert (good.standing, good.final, round(good.skill, 3)) == ("promoted", False, 0.952)


def test_an_operators_retirement_is_not(db):
    db.case("final_then_corrected")
    db.check()
    db.run("source", "retire", "good", "--reason", "it cheats")
    db.execute("UPDATE forecast_resolution SET outcome = NOT outcome")
    assert db.check()["good"].final


def test_nor_is_one_whose_rows_are_gone(db):
    db.case("final_then_corrected")
    db.check()
    db.execute("DELETE FROM forecast_resolution WHERE id > 10")
    assert db.check()["good"].final


@pytest.mark.parametrize("columns", ["", ", question_id", ", question_id, forecast_at"])
def test_three_columns_are_enough(db, columns):
    db.load("worked_example.csv")
    db.execute(f"""
        CREATE VIEW few AS
        SELECT forecaster, point_probability, outcome{columns} FROM forecast_resolution""")
    db.run("bind", "table=few")
    assert {name: (row.standing, round(row.skill, 3)) for name, row in db.check().items()} == {
        "ai_agent": ("probation", 0.143),
        "climatology": ("probation", 0),
        "monte_carlo": ("shadow", -0.095),
    }
    weights = dict(db.rows("SELECT forecaster, weight FROM skill.ensemble_weights"))
    assert (weights["ai_agent"] > 0.6) == bool(columns)

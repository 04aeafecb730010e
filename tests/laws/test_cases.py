"""Offices in which a rule once broke a law, with their right figures by default."""

import pytest
from pytest import approx

import forecast_skill
from tests.support.records import GOOD, record

SKILLS = {
    "office_switch": {"honest": 0.551, "low": -0.235},
    "no_end_one_revision": {"a": 0.372, "b": 0.833, "c": 0.958},
    "last_round_dropped": {"heron": 0.415, "stoat": 0.141},
    "untimed_repeats": {"live_model": 0.333},
    "option_by_option": {"pat": 0.864},
    "choice_coin_promoted": {"coin": 0},
}


def skills(rows, names):
    return {name: round(rows[name].skill, 3) for name in names}


def standings(db):
    return {name: row.standing for name, row in db.check().items()}


@pytest.mark.parametrize("case", SKILLS)
def test_the_check_and_the_leaderboard_give_these_skills(db, case):
    db.load_case(case)
    assert skills(db.check(), SKILLS[case]) == SKILLS[case]
    assert skills(db.leaderboard(), SKILLS[case]) == SKILLS[case]
    assert db.value("SELECT sum(bad_sum) FROM skill.coverage") == 0


def test_a_stranger_who_updates_changes_nobody(db):
    db.load_case("office_switch")
    judged = standings(db)
    assert (judged["honest"], judged["low"]) == ("promoted", "shadow")
    db.execute("DELETE FROM forecast_resolution WHERE forecaster = 'stranger'")
    assert skills(db.leaderboard(), ["honest", "low"]) == SKILLS["office_switch"]


def test_nor_does_a_bot(db):
    db.load_case("one_bot_updates")
    half = db.row("SELECT * FROM skill.decomposition WHERE forecaster = 'climatology'")
    assert (db.leaderboard()["ana"].skill, half.brier, half.resolution) == approx((0.2, 0.25, 0))


def test_a_perfect_source_is_perfect_after_an_early_yes(db):
    db.load_case("perfect_after_early_yes")
    perfect = db.leaderboard()["perfect"]
    assert (perfect.brier, perfect.skill) == (0, 1)


def test_silence_flatters_no_brier(db):
    db.load_case("brier_all_no")
    assert db.leaderboard()["late_wrong"].brier == approx(0.95**2)
    probe = "SELECT detail FROM skill.system_health WHERE probe = 'unjudged_high_brier'"
    assert db.value(probe).startswith("late_wrong (Brier 0.90")


def test_a_reference_opens_no_question_and_an_early_source_changes_no_standing(db):
    db.load_case("early_reference")
    small = {row.forecaster: row for row in forecast_skill.check(db.url, dry_run=True)}
    assert 0 < small["sharp"].skill < 0.01
    assert forecast_skill.check(db.url).warnings == {}
    assert db.value("SELECT questions FROM skill.ensemble_fit") == 40

    db.execute("TRUNCATE skill._standing")
    db.run("source", "register", "climatology", "--kind", "reference")
    judged = db.check()
    assert skills(judged, ["sharp", "bad"]) == {"sharp": 0.542, "bad": -0.717}
    for name in ("sharp", "bad"):
        assert (judged[name].standing, judged[name].final) == (
            (small[name].standing, small[name].final)
        )
    assert db.value("SELECT questions FROM skill.ensemble_fit") == 40


def test_a_wrong_guess_at_the_schedule_costs_nobody_a_place(db):
    db.load_case("mixed_deadlines")
    honest, leans_no = db.check().values()
    assert (honest.skill > leans_no.skill, honest.in_ensemble, leans_no.in_ensemble) == (True,) * 3
    db.policy(deadline_days=0)
    assert skills(db.check(), ["honest", "leans_no"]) == {"honest": 0.662, "leans_no": 0.241}


def test_nothing_waits_for_a_close_that_is_no_schedule(db):
    db.load_case("far_close")
    db.execute("UPDATE forecast_resolution SET closes_at = now() + interval '9 years'")
    judged = db.check()
    assert (judged["good"].n, judged["awful"].in_ensemble) == (40, False)
    figure = db.row("SELECT mean_probability, probability FROM skill.ensemble_forecast")
    assert figure == approx((0.8, 0.8))


def test_stray_rows_void_no_question(db):
    db.case("stray_outcome")
    right = {"owl": 0.777, "fox": 0.625, "gambler": 0.489}
    assert skills(db.check(), right) == right


def test_ids_that_are_asked_again_are_refused_until_the_rounds_are_told_apart(db):
    db.case("reused_ids")
    assert "9 of 30 question ids" in db.run("replay", expect=1).stderr
    refusal = db.run("check", expect=1).stderr
    assert db.value("SELECT count(*) FROM skill.check_run") == 0

    *_, schema, view, command = refusal.splitlines()
    db.execute(schema + view.replace("COLUMN", "resolved_at"))
    db.run(*command.split()[1:])
    assert [row.n for row in db.check().values()] == [90, 90]


def test_one_round_retires_nobody(db):
    db.load_case("one_round_retires")
    assert standings(db) == standings(db) == {"otter": "shadow", "marten": "shadow"}


def test_evidence_retires_a_source_that_has_no_skill_score(db):
    db.load_case("all_no_never_judged")
    assert standings(db) == {"calm": "unranked", "panic": "retired"}
    assert db.value("SELECT mean_probability FROM skill.ensemble_forecast") < 0.1


def test_a_source_that_repeats_a_value_and_is_right_is_not_stuck(db):
    db.load_case("stuck_but_right")
    expert = db.check()["expert"]
    assert (round(expert.skill, 3), expert.in_ensemble) == (0.919, True)
    *_, last = (row for row in forecast_skill.replay(db.url) if row.forecaster == "expert")
    assert last.standing == "promoted"


def test_an_adjusted_brier_is_a_brier_and_keeps_the_order_of_the_fit(db):
    db.load_case("adjusted_below_zero")
    rows = db.rows("SELECT rank, forecaster, adjusted_brier FROM skill.adjusted_leaderboard")
    assert [row[:2] for row in rows] == [(1, "sharp"), (2, "bridge"), (3, "plain")]
    assert rows[0].adjusted_brier == 0


@pytest.mark.parametrize("command", ["check", "refresh"])
def test_the_leaderboard_shows_who_leads_on_equal_terms(db, command):
    db.load_case("easy_picker")
    db.run(command)
    ranks = db.rows("SELECT forecaster, rank, adjusted_rank FROM skill.leaderboard")
    assert ranks == [("ioana", 1, 2), ("ana", 2, 1)]


def test_annulled_percentages_and_a_strangers_slip_cost_no_rank(db):
    db.answer("owl", *record(GOOD, 40))
    db.forecast("owl", "annulled", 70, status="annulled", times=41)
    db.forecast("stranger", "another", 1.5)
    assert db.leaderboard()["owl"][:3] == (1, "owl", 40)


def test_an_undated_row_does_not_supersede_the_first_dated_one(db):
    db.policy(forecast="first")
    for probability, made in [(0.1, None), (0.7, 0), (0.9, 0.5)]:
        db.forecast("owl", probability=probability, made=made)
    assert db.value("SELECT probability FROM skill.scored") == 0.7
    assert sorted(db.rows("SELECT reason FROM skill.excluded")) == [("no_time",), ("superseded",)]


def test_the_smallest_probability_can_be_updated(db):
    db.policy(min_questions=1)
    for question, outcome in {"q": False, "r": True}.items():
        db.forecast("owl", question, 5e-324, outcome, made=0)
        db.forecast("owl", question, 0.5, outcome, made=0.25)
    assert db.check()["owl"].skill == approx(1 - (0.25 / 2 + 0.75 * 0.25) / 0.25)
    assert db.rows("SELECT probability FROM skill.scored") == [(0.375,)] * 2

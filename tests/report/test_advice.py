"""The report opens with one thing to do for each source that needs any."""

from itertools import product

import pytest

from forecast_skill.report.advice import Action, advise
from forecast_skill.results import OUT, Contribution
from tests.support import bots
from tests.support.pages import report
from tests.support.records import BAD, GOOD, record

MEMBER = {
    **dict.fromkeys(["cause", "mendable", "breakdown", "pinned", "in_use", "final"]),
    **dict.fromkeys(["is_replaced", "is_newly_late", "late_answers", "fall"], 0),
    **dict.fromkeys(["rank", "plain_rank", "adjusted_rank"], 2),
    **{"standing": "promoted", "in_ensemble": True, "record": 100, "answered": 1, "compared": 8},
}
SHADOW = {"standing": "shadow", "cause": "record", "record_skill": -0.1, "in_ensemble": False}
FINAL = SHADOW | {"standing": "retired", "cause": "evidence", "final": True}
LOUD = {"mendable": "overconfident", "uncorrected_skill": -0.1, "recalibrated_skill": 0.1}
PICKY = {"answered": 0.5}
PICKY_LEADER = PICKY | {"plain_rank": 1, "fall": 1}


def trial(rows):
    return [Contribution(name, 0, 0, 0, None, None, keep, of, 100) for name, keep, of in rows]


def advice(source, keep, other=None, copy_of=None):
    """For "it", beside another source that the trial keeps."""
    rows = [MEMBER | source | {"forecaster": "it"}, MEMBER | (other or {}) | {"forecaster": "b"}]
    worth = trial([("it", keep, copy_of), ("b", True, None)])
    return advise(rows, worth, []).get("it")


@pytest.mark.parametrize(
    ("source", "keep", "action"),
    [
        ({}, True, None),
        ({}, None, None),
        ({}, False, Action.SPARE),
        ({"adjusted_rank": 1}, False, None),
        ({"pinned": True}, False, None),
        (LOUD, True, Action.RECALIBRATE),
        (PICKY_LEADER, True, Action.DISCOUNT),
        (PICKY | {"fall": 1}, True, None),
        (PICKY | {"fall": 2}, True, Action.DISCOUNT),
        ({"fall": 2}, True, None),
        ({"late_answers": 50}, True, None),
        ({"late_answers": 51}, True, Action.CHECK),
        ({"late_answers": 1, "is_newly_late": True}, True, Action.CHECK),
        (SHADOW, None, Action.WAIT),
        (SHADOW, False, Action.SWITCH_OFF),
        (SHADOW, True, Action.PIN),
        (SHADOW | {"breakdown": "stuck"}, False, Action.REPAIR),
        (FINAL | LOUD | {"breakdown": "stuck"}, False, Action.REPAIR),
        (SHADOW | LOUD, True, Action.RECALIBRATE),
        (SHADOW | LOUD | {"recalibrated_skill": None}, None, Action.RECALIBRATE),
        (SHADOW | {"pinned": True, "in_ensemble": True}, True, None),
        (SHADOW | {"pinned": True, "in_ensemble": True}, False, Action.STOP_USING),
        (SHADOW | {"in_use": True}, None, Action.STOP_USING),
        (SHADOW | {"is_replaced": True}, False, None),
        (FINAL, None, Action.SWITCH_OFF),
        (FINAL | {"cause": "operator", "pinned": True}, None, None),
        ({"is_replaced": True, "late_answers": 100}, None, Action.CHECK),
        ({"standing": "reference"}, False, None),
    ],
)
def test_the_first_rule_that_matches_decides(source, keep, action):
    found = advice(source, keep)
    assert (found and found.action) == action


def test_no_member_is_dropped_for_a_source_that_is_not_heard_or_that_knew_the_outcomes():
    assert "nearly what b does" in advice({}, False, copy_of="b").why
    assert advice({}, False, SHADOW) is None
    rows = [MEMBER | {"forecaster": name} for name in ("it", "b")]
    rows.append(MEMBER | SHADOW | {"forecaster": "out"})
    for keep, is_spared in {True: False, None: True}.items():
        worth = trial([("it", False, None), ("b", True, None), ("out", keep, None)])
        assert ("it" in advise(rows, worth, [])) == is_spared
    assert advice({}, False, {"late_answers": 100}) is None
    assert advice(FINAL, True, {"late_answers": 100}).action == Action.PIN


def test_no_mix_of_findings_drops_a_source_that_adds_or_keeps_one_that_is_out_and_adds_nothing():
    findings = [{}, SHADOW, FINAL], [{}, LOUD], [{}, PICKY_LEADER], [{}, {"in_use": 1}]
    for parts in product(*findings):
        source = {key: value for part in parts for key, value in part.items()}
        adds, idle = ((row := advice(source, keep)) and row.action for keep in (True, False))
        assert adds not in (Action.SWITCH_OFF, Action.SPARE, Action.STOP_USING)
        assert idle not in (Action.PIN, Action.WAIT)
        assert idle not in (Action.SWITCH_OFF, Action.STOP_USING) or source["standing"] in OUT


def test_a_source_that_picks_easy_questions_is_named_before_its_rank(db):
    db.load_case("easy_picker")
    db.check()
    page = report(db)
    ((name, action, why),) = page.advice
    assert (name, action) == ("ioana", "Discount its rank")
    share = db.value("SELECT min(n)::float8 / max(n) FROM skill.leaderboard")
    assert (
        f"answered {share:.0%} of the questions, and on equal terms it ranks 2 of 2, not 1" in why
    )
    assert page.text.index(why) < page.text.index("On equal terms, ana leads.")
    assert (page.row("ioana")[-1], page.row("ana")[-1]) == ("2", "1")
    assert f"{share:.0%}" in page.row("ioana")


@pytest.mark.slow
def test_a_source_that_leads_on_equal_terms_but_has_no_skill_score_demotes_nobody(db):
    db.answer("best", *record([0.2], 50))
    db.answer("next", *record(GOOD, 60))
    db.execute("""
        INSERT INTO forecast_resolution (
            forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at)
        SELECT 'only yes', question_id, 0.99, outcome, status, forecast_at, resolved_at
        FROM forecast_resolution WHERE forecaster = 'next' AND outcome""")
    db.check()
    fair = db.rows("SELECT forecaster FROM skill.adjusted_leaderboard ORDER BY rank")
    assert [row.forecaster for row in fair] == ["only yes", "best", "next"]
    page = report(db)
    assert "Discount its rank" not in [action for _, action, _ in page.advice]
    assert "changes the order" not in page.text
    assert "adjusted_rank" not in db.run("leaderboard").stdout


@pytest.mark.slow
def test_a_source_that_shares_no_question_still_has_its_share_answered(db):
    db.answer("most", *record(GOOD, 90))
    db.answer("apart", *record(GOOD, 30), apart=True)
    page = report(db)
    assert "75%" in page.row("most")
    assert "25%" in page.row("apart")


@pytest.mark.slow
@pytest.mark.parametrize(("most", "has_figures"), [(1000, True), (999, False)])
def test_a_large_office_is_left_to_the_checks_diagnoses(db, monkeypatch, most, has_figures):
    monkeypatch.setattr("forecast_skill.report.sources._MOST_TO_DIAGNOSE", most)
    said, outcomes = bots.forecasts(100, 1000)
    bots.fill(db, {"loud": 1 / (1 + (1 / said[bots.INSIDER] - 1) ** 4)}, outcomes)
    db.check()
    ((_, action, why),) = report(db).advice
    assert action == "Recalibrate it"
    assert "It is overconfident" in why
    assert ("its skill would have been" in why) == has_figures


@pytest.mark.slow
def test_a_poor_source_that_knows_something_is_not_switched_off(db):
    said, outcomes = bots.forecasts(100, 1000)
    said[bots.INSIDER] = 1 / (1 + (1 / said[bots.INSIDER] - 1) ** 4)
    bots.fill(db, {name: said[name] for name in ("bot_01", bots.INSIDER)}, outcomes)
    assert db.check()[bots.INSIDER].standing == "retired"
    ((name, action, why),) = report(db).advice
    assert (name, action) == (bots.INSIDER, "Recalibrate it")
    assert "knows something that the others do not. It is overconfident" in why


@pytest.mark.slow
def test_series_that_need_attention_come_first(db):
    db.case("three_models", "skill.series_forecast")
    db.execute("""
        INSERT INTO skill.series_forecast
        SELECT forecaster, name, horizon, forecast_at, target_at, last_observed,
            actual + share * (last_observed - actual), actual
        FROM skill.series_forecast, (VALUES ('a', 0.1), ('b', 0.999)) AS more (name, share)
        WHERE forecaster = 'arima'""")
    db.run("source", "register", "prophet", "--in-use")
    db.check()
    page = report(db)
    assert [row[0] for row in page.rows if row[0] in ("a", "b", "gold")] == ["gold", "b", "a"]
    assert ["prophet", "Stop using it"] in [row[:2] for row in page.advice]
    db.answer("prophet", *record(GOOD, 30))
    db.check()
    assert ["prophet", "Stop using it"] in [row[:2] for row in report(db).advice]


@pytest.mark.slow
def test_a_source_needs_no_rank_to_get_advice(db):
    db.policy(forecast="lead", lead_days=1)
    db.answer("owl", *record(GOOD, 60))
    db.answer("bad", *record(BAD, 60))
    assert report(db).advice == []
    db.policy(forecast="average")
    db.run("source", "register", "bad", "--in-use")
    db.check()
    db.answer("oracle", *record(GOOD, 10))
    actions = {name: action for name, action, _ in report(db, "--since=2020-02-20").advice}
    assert actions == {"oracle": "Check its record", "bad": "Stop using it"}


@pytest.mark.slow
def test_a_period_has_its_own_scores_and_todays_standings(db):
    db.answer("fell", *record(GOOD, 30))
    db.answer("fell", *record(BAD, 60))
    db.answer("late", *record(GOOD, 10), apart=True)
    db.execute("""
        INSERT INTO skill._published (question_id, probability, members, published_at)
        SELECT question_id, point_probability, 1, forecast_at FROM forecast_resolution
        WHERE forecaster = 'fell'""")
    db.case("three_models", "skill.series_forecast")
    db.check()
    for options, skill, n, dots in [
        (["--until=2020-01-31"], "+0.640", "30", [(0.3, 0), (0.7, 1)]),
        (["--since=2020-01-31", "--until=2020-03-01"], "\u22120.960", "30", [(0.3, 1), (0.7, 0)]),
    ]:
        page = report(db, *options)
        assert page.row("fell")[2].startswith("retired")
        assert (page.row("fell")[4], page.row("fell")[7]) == (skill, n)
        assert f"{skill} skill of the published forecast, on {n} questions" in page.text
        assert "0 of 0 series models" not in page.text
        assert "40" not in page.row("arima")
        since, until = ("2020-01-31Z", None) if len(options) > 1 else (None, "2020-01-31Z")
        bins = "SELECT mean_probability, observed_rate FROM skill.calibration('fell', 5, %s, %s)"
        assert db.rows(bins, since, until) == list(map(pytest.approx, dots))
    assert "Scores are of what fell due from 2020-01-31 and before 2020-03-01." in page.text
    backwards = "--since=2020-02-01", "--until=2020-01-01"
    assert "must be before" in db.run("report", "-o", "-", *backwards, expect=2).stderr

"""The report opens with one thing to do for each source that needs any."""

from itertools import product

import pytest

from forecast_skill.report.advice import Action, advise
from forecast_skill.results import OUT, Contribution
from tests.support import bots
from tests.support.pages import report
from tests.support.records import BAD, GOOD, record

MEMBER = {
    **dict.fromkeys(["cause", "mendable", "diagnosis", "pinned", "in_use", "final"]),
    **dict.fromkeys(["is_replaced", "is_newly_late", "late_answers"], 0),
    **dict.fromkeys(["rank", "plain_rank", "adjusted_rank"], 2),
    **{"standing": "promoted", "in_ensemble": True, "n": 100, "answered": 1, "compared": 8},
    "reason": "Stuck: it said 0.5 on each of its last 20 questions. It is out.",
}
SHADOW = {"standing": "shadow", "cause": "record", "in_ensemble": False}
FINAL = SHADOW | {"standing": "retired", "final": True}
LOUD = {"diagnosis": "overconfident", "uncorrected_skill": -0.1, "recalibrated_skill": 0.1}
TIMID = {"diagnosis": "timid", "uncorrected_skill": 0.1}
PICKY = {"answered": 0.5}


def advice(source, keep, other=None, copy_of=None):
    """For "it", beside another source that the trial keeps."""
    rows = [MEMBER | source | {"forecaster": "it"}, MEMBER | (other or {}) | {"forecaster": "b"}]
    worth = [
        Contribution(name, 0, 0, 0, None, None, kept, original, 100)
        for name, kept, original in [("it", keep, copy_of), ("b", True, None)]
    ]
    return next((row for row in advise(rows, worth, []) if row.forecaster == "it"), None)


@pytest.mark.parametrize(
    ("source", "keep", "action"),
    [
        ({}, True, None),
        ({}, None, None),
        ({}, False, Action.SPARE),
        ({"adjusted_rank": 1}, False, None),
        ({"pinned": True}, False, None),
        (TIMID | {"recalibrated_skill": 0.119}, True, None),
        (TIMID | {"recalibrated_skill": 0.121}, True, Action.RECALIBRATE),
        (PICKY | {"plain_rank": 1}, True, Action.DISCOUNT),
        (PICKY | {"adjusted_rank": 3}, True, None),
        (PICKY | {"adjusted_rank": 4}, True, Action.DISCOUNT),
        ({"adjusted_rank": 4}, True, None),
        ({"late_answers": 50}, True, None),
        ({"late_answers": 51}, True, Action.CHECK),
        ({"late_answers": 1, "is_newly_late": True}, True, Action.CHECK),
        (SHADOW, None, Action.WAIT),
        (SHADOW, False, Action.SWITCH_OFF),
        (SHADOW, True, Action.PIN),
        (SHADOW | {"cause": "stuck"}, False, Action.REPAIR),
        (SHADOW | LOUD, True, Action.RECALIBRATE),
        (SHADOW | LOUD, False, Action.SWITCH_OFF),
        (SHADOW | LOUD | {"recalibrated_skill": -0.01}, None, Action.WAIT),
        (SHADOW | {"mendable": "leans_no"}, None, Action.RECALIBRATE),
        (SHADOW | {"pinned": True, "in_ensemble": True}, True, None),
        (SHADOW | {"pinned": True, "in_ensemble": True}, False, Action.STOP_USING),
        (SHADOW | {"in_use": True}, None, Action.STOP_USING),
        (SHADOW | {"is_replaced": True}, False, None),
        (FINAL, None, Action.SWITCH_OFF),
        (FINAL | {"cause": "operator"}, True, None),
        ({"standing": "reference"}, False, None),
    ],
)
def test_the_first_rule_that_matches_decides(source, keep, action):
    found = advice(source, keep)
    assert (found and found.action) == action


def test_no_member_is_dropped_for_a_source_that_is_not_heard_or_that_knew_the_outcomes():
    assert "nearly what b does" in advice({}, False, copy_of="b").why
    assert advice({}, False, SHADOW) is None
    assert advice({}, False, {"late_answers": 100}) is None


def test_no_mix_of_findings_drops_a_source_that_adds_or_keeps_one_that_is_out_and_adds_nothing():
    findings = [{}, SHADOW, FINAL], [{}, LOUD], [{}, PICKY | {"plain_rank": 1}], [{}, {"in_use": 1}]
    for parts in product(*findings):
        source = {key: value for part in parts for key, value in part.items()}
        adds, idle = ((row := advice(source, keep)) and row.action for keep in (True, False))
        assert adds not in (Action.SWITCH_OFF, Action.SPARE, Action.STOP_USING)
        assert (idle in (Action.SWITCH_OFF, Action.STOP_USING)) == (source.get("standing") in OUT)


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

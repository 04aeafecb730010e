import random
import re
from statistics import fmean

import pytest

from forecast_skill.db.database import Database
from forecast_skill.demo import gold
from forecast_skill.history.nights import judge_nightly, schedule
from forecast_skill.history.past import Past
from tests.support.office import day
from tests.support.records import BAD, GOOD, record
from tests.support.updates import generated, write

DAYS = 24


def without_correction(verdict):
    """Only a check says what a correction would do."""
    return verdict | {
        "reason": re.sub(
            " It [^.]*, and a correction would raise its skill.*", "", verdict["reason"]
        )
    }


def short_history():
    """Sources that turn, with updated forecasts, uneven waits and rows that stay open."""
    generator = random.Random(0)
    rows = [("fading", "stuck", 0.5, None, "open", day(17), None)]
    rows.append(("awful", 30, 0.5, None, "open", day(5), None))
    for k in range(120):
        asked, outcome = k / 6, generator.random() < 0.4
        resolved = asked + generator.uniform(0.2, 3)
        errors = {"fading": 0.25 + k / 120, "rising": 0.85 - k / 150, "even": 0.47, "awful": 0.9}
        for name, error in errors.items():
            for made in (asked, generator.uniform(asked, resolved + 0.3)):
                off = min(1, max(0, generator.gauss(error, 0.15)))
                times = (day(made), day(resolved))
                rows.append((name, k, abs(outcome - off), outcome, "resolved", *times))
    series = [
        (*row[:2], ahead, day(k // 3), day(k // 3 + ahead), *row[5:])
        for k, row in enumerate(gold.forecasts(DAYS - 3))
        for ahead in (1, 2)
    ]
    # So short a record ends only a model that is far off.
    series += [("absurd", *row[1:6], 3 * row[6], row[7]) for row in series if row[0] == "arima"]
    return rows, series


def cut_at(db, end, rows, series):
    db.execute("TRUNCATE forecast_resolution, skill.series_forecast")
    db.insert(
        row if row[6] and row[6] < end else (*row[:3], None, "open", row[5], None)
        for row in rows
        if row[5] < end
    )
    known = [row if row[4] < end else (*row[:-1], None) for row in series if row[3] < end]
    gold.write(db.connection, known)


@pytest.mark.slow
@pytest.mark.classic
@pytest.mark.parametrize(
    ("reference", "rules"),
    [("own", "literal"), ("pooled", "literal"), ("known", "literal"), ("own", "steady")],
)
def test_replay_equals_a_real_check_night_by_night(db, reference, rules):
    db.policy(rules=rules)
    db.policy(min_questions=5, window_size=12, retire_after=30, confidence=0.8, reference=reference)
    rows, series = short_history()
    keys = ("forecaster", "series", "standing", "final", "reason", "n", "skill", "evidence")
    checked, losses = [], []
    for night in range(DAYS):
        published = "SELECT * FROM skill.ensemble_weights"
        weights = dict(db.rows(published))
        cut_at(db, day(night + 0.5), rows, series)
        losses += [
            (fmean(q.said, [weights[name] or 1e-30 for name in q.names]) - q.outcome) ** 2
            for q in db.rows(
                "SELECT outcome, array_agg(forecaster) AS names, array_agg(probability) AS said "
                "FROM skill.scored WHERE resolved_at >= %s AND forecaster = ANY (%s) "
                "GROUP BY question_id, outcome",
                *(day(night - 0.5), list(weights)),
            )
        ]
        checked += [
            [str(day(night).date()), *(verdict[key] for key in keys)]
            for verdict in map(without_correction, db.json("check", "--quiet"))
            if verdict["from_standing"] or verdict["standing"] != "unranked"
        ]

    replayed = [[change[key] for key in ("night", *keys)] for change in db.json("replay")]
    assert {row[3] for row in checked} >= {"probation", "shadow", "retired"}
    assert any(row[3] == "promoted" for row in checked) == (rules == "literal")
    assert {(bool(row[2]), row[4]) for row in checked} >= {(False, True), (True, True)}
    assert sorted(replayed, key=str) == [pytest.approx(row) for row in sorted(checked, key=str)]
    weighted = db.json("replay", "--ensembles")[2]
    assert (weighted["n"], weighted["brier"]) == (len(losses), pytest.approx(fmean(losses)))


@pytest.mark.classic
@pytest.mark.parametrize("forecast", ["latest", "first", "average", "lead"])
def test_the_last_night_gives_the_checks_verdicts(db, forecast):
    write(db, generated(1, questions=90))
    db.policy(forecast=forecast, lead_days=3, min_questions=5, final="never", resamples=200)
    with Database.open(db.url) as database:
        past = Past.read(database)
    *_, last = judge_nightly(past.histories, schedule(past.histories), past.policy)
    checked = db.check()
    assert len(checked) == len(last.standings) == 3
    for (name, _), replayed in last.standings.items():
        verdict, figures, row = replayed.verdict, replayed.figures, checked[name]
        reason = without_correction(row._asdict())["reason"]
        assert (verdict.standing, str(verdict.reason)) == (row.standing, reason)
        assert (figures.record.skill, figures.evidence) == pytest.approx((row.skill, row.evidence))


@pytest.fixture
def office(db):
    for name, errors in {"good": GOOD, "fair": [0.4], "bad": BAD}.items():
        db.answer(name, *record(errors, 60))
    return db


@pytest.mark.classic
def test_the_four_ensembles_follow_from_arithmetic(office):
    assert [tuple(row.values())[:4] for row in office.json("replay", "--ensembles")] == [
        ("everyone_equally", None, 35, pytest.approx(fmean([0.3, 0.4, 0.7]) ** 2)),
        ("members_equally", None, 35, pytest.approx(0.35**2)),
        ("members_weighted", None, 35, pytest.approx((0.64 * 0.3 + 0.36 * 0.4) ** 2, rel=1e-3)),
        ("best_in_hindsight", "good", 35, pytest.approx(0.09)),
    ]


@pytest.mark.classic
def test_a_reference_is_heard_until_there_are_members_and_is_no_rival(office):
    office.answer("yardstick", *record([0.1], 60))
    office.run("source", "register", "yardstick", "--kind", "reference")
    everyone, members, _, best = office.json("replay", "--ensembles")
    assert everyone["brier"] == pytest.approx(fmean([0.3, 0.4, 0.7]) ** 2)
    assert members["brier"] == pytest.approx((25 * 0.1**2 + 35 * 0.35**2) / 60)
    assert (best["forecaster"], best["n"]) == ("good", 60)


@pytest.mark.classic
def test_a_period_reports_its_own_nights_with_the_standings_before_it(office):
    period = ["--since", day(49).date(), "--until", day(55).date()]
    (change,) = office.json("replay", *period)
    assert (change["night"], change["from_standing"]) == (str(day(49).date()), "shadow")
    assert office.json("replay", *period, "--ensembles")[0]["n"] == 6


@pytest.mark.classic
def test_it_shows_progress_and_writes_nothing(office):
    office.execute(f"ALTER DATABASE {office.name} SET default_transaction_read_only = on")
    result = office.run("replay")
    assert "Replayed 60 of 60 nights." in result.stderr
    assert "shadow -> retired" in result.stdout
    assert "members_weighted" in result.stdout
    assert office.rows("SELECT * FROM skill.standing") == []


def test_rows_that_belong_to_no_night_are_counted(office):
    office.forecast("good", resolved=None)
    assert "Left out 1 scored rows" in office.run("replay").stderr


def test_without_resolution_times_it_says_what_to_bind(office):
    office.execute("""SELECT skill.bind('{"resolved_at": ""}')""")
    assert "bind resolved_at=" in office.run("replay", expect=1).stderr


def test_an_empty_database_replays_to_nothing(db):
    assert db.json("replay") == []
    assert "No standing changed" in db.run("replay").stdout


def test_an_answer_given_after_another_row_resolved_enters_no_ensemble(office):
    before = office.json("replay", "--ensembles")
    office.forecast("late", "q000050", 1.0, True, made=52, resolved=53)
    assert office.json("replay", "--ensembles") == before


@pytest.mark.parametrize("time", ["0001-01-01 00:00+01", "20000-01-01Z"])
def test_a_time_that_python_cannot_hold_stops_neither_a_check_nor_a_replay(office, time):
    office.insert([("good", "open", 0.5, None, "open", time, None)])
    office.insert([("good", "resolved", 0.7, True, "resolved", None, time)])
    assert office.check()["good"].n == 61
    assert "promoted" in office.run("replay").stdout

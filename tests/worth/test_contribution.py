"""What each source adds to the learned ensemble, and which to keep."""

import itertools

import numpy as np
import pytest
from pytest import approx

import forecast_skill
from forecast_skill.db.database import Database
from forecast_skill.ensemble import fit
from forecast_skill.ensemble.office import Office
from forecast_skill.ensemble.trial import Trial
from tests.support import bots, choices
from tests.support.office import day
from tests.support.pages import markers, report
from tests.support.records import GOOD, record

SAID, OUTCOMES = bots.forecasts(1, 600, bots=5)
SAID["twin"] = SAID["market"]


def small_office(db):
    bots.fill(db, SAID, OUTCOMES)


@pytest.fixture
def office(db):
    small_office(db)
    return db


def worth(db, **keywords):
    return {row.forecaster: row for row in forecast_skill.contribution(db.url, **keywords)}


def losses(db):
    with Database.open(db.url) as database, database.transaction():
        office = Office.read(database)
    trial = Trial(office)
    return trial.sums(trial.everyone).loss


def test_the_poor_source_that_knows_something_is_kept_with_one_of_the_copies(office):
    office.run("source", "retire", bots.INSIDER, "--reason", "It ranks last.")
    assert list(office.leaderboard())[-1] == bots.INSIDER
    rows = worth(office)
    insider = rows.pop(bots.INSIDER)
    assert (insider.keep, insider.copy_of, insider.adds_low > 0) == (True, None, True)
    assert 1 <= sum(row.keep is not False for row in rows.values()) <= 2
    assert False in (rows["twin"].keep, rows["market"].keep)
    assert max(abs(row.adds) for row in rows.values()) < insider.adds / 10
    assert (rows["twin"].most_like, rows["twin"].likeness) == ("market", 1)
    assert rows["twin"].copy_of == (rows["market"].copy_of or "market")


def test_likeness_goes_by_the_median_pair(office):
    gaps = {
        pair: np.mean((SAID[pair[0]] - SAID[pair[1]]) ** 2)
        for pair in itertools.permutations(SAID, 2)
    }
    for name, row in worth(office).items():
        least = min(gap for pair, gap in gaps.items() if pair[0] == name)
        assert gaps[name, row.most_like] == least
        assert row.likeness == approx(1 - least / np.median(list(gaps.values())))


@pytest.mark.parametrize(("own_until", "is_a_copy"), [("e00120", True), ("e00180", False)])
def test_a_copy_has_few_questions_of_its_own(office, own_until, is_a_copy):
    office.execute("DELETE FROM forecast_resolution WHERE forecaster ~ 'bot_0'")
    # Each keeps a fifth, or three tenths, of its questions to itself.
    office.execute(
        "UPDATE forecast_resolution SET question_id = question_id || 'own'"
        " WHERE forecaster = 'twin' AND event < %s",
        own_until,
    )
    rows = worth(office)
    assert (rows["twin"].most_like, rows["twin"].likeness) == ("market", 1)
    assert any(row.copy_of for row in rows.values()) == is_a_copy


@pytest.mark.slow
def test_people_who_agree_where_they_happen_to_overlap_are_not_copies(db):
    db.load("forecastbench_supers.csv.gz")
    rows = worth(db).values()
    assert max(row.likeness for row in rows) > 0.9
    assert [row.copy_of for row in rows] == [None] * 40


@pytest.mark.slow
def test_given_a_source_each_is_tried_beside_it_alone(office):
    office.run("source", "register", "market", "--kind", "reference")
    assert "References left out: 1." in office.run("contribution").stderr
    rows = worth(office, given="market")
    assert (rows["market"].adds, rows["twin"].adds) == (None, approx(0, abs=1e-6))
    assert [rows[name].keep for name in ("market", bots.INSIDER, "twin")] == [True, True, False]

    office.execute("DELETE FROM forecast_resolution WHERE forecaster !~ 'twin|30'")
    assert worth(office)[bots.INSIDER].adds == approx(rows[bots.INSIDER].adds, abs=1e-6)


def test_a_later_outcome_changes_no_earlier_block(office):
    before = losses(office)
    office.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE event = 'e00400'")
    # The first of the five blocks, of 120 events each, is not scored.
    changed = 120 + np.flatnonzero(losses(office) != before)
    assert changed.tolist() == [400, *range(480, 600)]


def test_a_source_is_worth_the_questions_that_only_it_answers(db):
    db.answer("owl", *record([0.1], 200))
    db.answer("fox", *record([0.1], 200), apart=True)
    rows = worth(db)
    # On its own questions, a Brier of 0.01 gives way to the base rate's 0.25.
    assert [(row.n, row.adds) for row in rows.values()] == [(160, approx(0.24, abs=0.003))] * 2
    assert [(row.keep, row.most_like) for row in rows.values()] == [(True, None)] * 2


@pytest.mark.slow
def test_two_options_give_about_what_yes_and_no_do(office):
    before = worth(office)[bots.INSIDER]
    office.execute("UPDATE forecast_resolution SET event = NULL")
    choices.as_two_options(office)
    assert worth(office)[bots.INSIDER].adds == approx(before.adds, rel=0.1)


def test_the_versions_of_a_source_are_one(office):
    before = worth(office)[bots.INSIDER]
    office.execute(
        "UPDATE forecast_resolution SET forecaster = 'v2' WHERE forecaster = %s AND id > 4150",
        bots.INSIDER,
    )
    office.run("source", "register", "v2", "--replaces", bots.INSIDER)
    rows = worth(office)
    assert bots.INSIDER not in rows
    assert (rows["v2"].keep, rows["v2"].adds) == (True, approx(before.adds, rel=0.2))


def test_events_are_what_counts(office):
    office.execute("UPDATE forecast_resolution SET event = event < 'e003'")
    assert "turn on 2 events, and it takes 5" in office.run("contribution", expect=1).stderr


def test_a_period_is_scored_by_fits_that_learn_from_before_it_and_not_from_after(office):
    # Three events fall due each day, from day 7.
    period = {"since": day(107).date(), "until": day(157).date()}
    before = forecast_skill.contribution(office.url, **period)
    assert (before.questions, {row.n for row in before}) == (150, {150})
    flip = "UPDATE forecast_resolution SET outcome = NOT outcome WHERE event BETWEEN %s AND %s"
    office.execute(flip, "e00450", "e00600")
    assert forecast_skill.contribution(office.url, **period) == before
    office.execute(flip, "e00000", "e00299")
    assert forecast_skill.contribution(office.url, **period).brier > before.brier + 0.02


def test_who_has_too_few_questions_in_the_period_takes_no_part(office):
    office.execute("DELETE FROM forecast_resolution WHERE forecaster = 'twin' AND event > 'e00320'")
    since = f"--since={day(107).date()}"
    assert "twin" not in office.run("contribution", since).stdout
    assert "in that period" in office.run("contribution", since, "--given=twin", expect=1).stderr
    assert (
        "before --until" in office.run("contribution", since, "--until=2001-01-01", expect=2).stderr
    )
    office.run("bind", "resolved_at=")
    assert "bind resolved_at=" in office.run("contribution", since, expect=1).stderr


def test_a_source_that_answered_only_what_is_learned_from_is_too_early_to_judge(office):
    office.execute(
        "DELETE FROM forecast_resolution WHERE forecaster = %s AND event > 'e00100'", bots.INSIDER
    )
    row = worth(office)[bots.INSIDER]
    assert (row.n, row.adds, row.adds_low, row.keep) == (0, None, None, None)
    assert "too early" in office.run("contribution").stdout


@pytest.mark.slow
def test_the_brier_of_those_kept_is_not_flattered_by_the_picking(db):
    """Equal bots are best all together, yet some few of them always did better on the record."""
    costs = []
    for seed in range(8):
        db.execute("TRUNCATE forecast_resolution")
        bots.fill(db, *bots.equals(seed, 1000))
        result = forecast_skill.contribution(db.url)
        assert 5 <= sum(row.keep is not False for row in result) < 20
        costs.append(result.kept_brier - result.brier)
    assert np.mean(costs) > 0


def test_an_office_without_times_or_without_sources_gets_an_answer(db):
    assert "No source has enough" in db.run("contribution").stdout
    small_office(db)
    db.forecast("newcomer")
    db.run("bind", "forecast_at=", "resolved_at=", "event=")
    result = forecast_skill.contribution(db.url)
    assert (result[0].forecaster, result[0].keep) == (bots.INSIDER, True)
    assert result.notes == ["Sources left out with fewer than 25 questions: 1."]
    assert "has fewer than 25" in db.run("contribution", "--given=newcomer", expect=1).stderr


def test_forecasts_that_all_came_at_the_last_moment_add_as_much(office):
    before = office.json("contribution")
    office.execute("UPDATE forecast_resolution SET opened_at = forecast_at - interval '1 year'")
    assert office.json("contribution") == list(map(approx, before))


def test_forecasts_that_were_all_withdrawn_at_once_are_refused(office):
    office.execute("UPDATE forecast_resolution SET withdrawn_at = forecast_at + interval '1 s'")
    assert "see to withdrawn_at" in office.run("contribution", expect=1).stderr


def test_too_many_sources_are_refused_and_the_report_goes_on(db):
    for k in range(101):
        db.answer(f"s{k}", *record(GOOD, 30 if k < 2 else 26))
    assert "101 sources have 25 questions or more" in db.run("contribution", expect=1).stderr
    assert len(db.json("contribution", "--min-questions=30")) == 2
    assert "Not worked out: 101 sources" in report(db, "--forecaster=s0").text


def test_it_gives_up_at_its_timeout(office, monkeypatch):
    monkeypatch.setattr(fit.time, "monotonic", lambda: float("inf"))
    with pytest.raises(forecast_skill.Failure, match="longer --timeout"):
        forecast_skill.contribution(office.url, timeout=60)


@pytest.mark.slow
def test_the_report_plots_what_each_adds_with_copies_under_their_original(office):
    page, rows = report(office, "--forecaster=twin"), worth(office)
    found = {"adds something", "too early to tell", "adds nothing"}
    shown = [row for row in page.rows if found & set(row)]
    assert shown[0][:2] == [bots.INSIDER, "adds something"]
    assert shown[0][3] == f"{rows[bots.INSIDER].adds:+.4f}"
    original = None
    for name, _, of in (row[0].partition(" is like ") for row in shown):
        original = original if of else name
        assert (of or name, of or None) == (original, rows[name].copy_of)
    dots = markers(page.plot("adds"))
    assert (len(dots), max(dots, key=lambda dot: dot[1])) == (len(rows), dots[0])


def test_the_check_hears_a_poor_source_that_knows_something(db):
    said, outcomes = bots.forecasts(100, 21_000)
    names = ["bot_01", "bot_06", bots.INSIDER]
    bots.fill(db, {name: said[name][:1000] for name in names}, outcomes[:1000])
    db.run("source", "pin", bots.INSIDER, "--reason", "It adds.")
    db.run("check")
    weights = dict(db.rows("SELECT forecaster, weight FROM skill.ensemble_weights"))
    assert weights[bots.INSIDER] == approx(0.45, abs=0.1)

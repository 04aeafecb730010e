"""One screen on one source."""

import csv
import json

from pytest import approx

import forecast_skill
from tests.support.pages import numbers
from tests.support.readings import fill
from tests.support.records import SLIGHTLY_BAD, record


def test_it_gathers_standing_exclusions_calibration_and_extremes(db):
    db.answer("owl", *record(SLIGHTLY_BAD, 40))
    db.forecast("owl", "late", made=2, resolved=1)
    db.say("owl", 0.5)
    assert "owl has no standing yet" in db.run("explain", "owl").stdout
    verdict = db.check()["owl"]

    (row,) = forecast_skill.explain(db.url, "owl")
    assert (row.standing, row.reason, row.n, row.open) == ("shadow", verdict.reason, 40, 1)
    assert (row.skill, row.excluded) == (approx(1 - 2 * (0.01 + 0.73**2)), {"after_resolution": 1})
    assert [(b["n"], b["observed_rate"]) for b in row.calibration] == [(10, 0), (10, 1)] * 2
    assert [(q["side"], q["loss"]) for q in row.best_and_worst] == [
        *[("best", approx(0.01))] * 3,
        *[("worst", approx(0.73**2))] * 3,
    ]

    page = db.run("explain", "owl").stdout
    assert "retired if still behind at 100" in " ".join(page.split())
    assert "1 after_resolution" in page
    assert len(page.splitlines()) <= 40
    (cells,) = csv.DictReader(db.run("explain", "owl", "--format=csv").stdout.splitlines())
    assert json.loads(cells["calibration"]) == db.json("explain", "owl")[0]["calibration"]


def test_a_source_with_nothing_scored_is_told_why_and_its_text_stays_text(db):
    db.forecast("o\x1b[2Jwl", "q\x1b[2J", 70)
    page = db.run("explain", "o\x1b[2Jwl").stdout
    assert "1 bad_probability" in page
    db.forecast("o\x1b[2Jwl", "r\x1b[2J", 0.7)
    assert "\x1b" not in page + db.run("explain", "o\x1b[2Jwl").stdout


def test_a_misspelt_name_and_a_model_of_series_are_refused(db):
    fill(db)
    assert "The nearest names are: good" in db.run("explain", "god", expect=1).stderr
    assert "leaderboard --series" in db.run("explain", "arima", expect=1).stderr


def test_a_models_verdict_on_a_series_has_its_figures(db):
    db.case("three_models", "skill.series_forecast")
    db.check()
    verdict = db.row("SELECT * FROM skill.series_standing WHERE forecaster = 'prophet'")
    said, figures = db.run("explain", "prophet", "--series", "gold").stdout.split("\n\n")
    assert verdict.reason in " ".join(said.split())
    assert numbers(verdict.reason) <= numbers(figures)
    assert f"{verdict.skill_low:+.3f} to {verdict.skill_high:+.3f}" in figures
    assert "no verdict on a series" in db.run("explain", "prophet", "--series=oil", expect=1).stderr


def test_an_analyst_may_run_them_all(server, db):
    fill(db)
    db.run("grant", role := server.role(), "--as=analyst")
    commands = ["explain good", "compare good bad", "contribution", "leaderboard --against bad"]
    with server.session(db, role) as analyst:
        for command in map(str.split, commands):
            assert analyst.run(*command).stdout == db.run(*command).stdout

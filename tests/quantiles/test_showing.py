"""leaderboard --quantiles, and the report."""

import csv

from pytest import approx

import forecast_skill
from tests.support.office import run
from tests.support.pages import markers, report
from tests.support.quantiles import QUARTILES, miss_by, predict

HOSTILE = "=<script>\x1b[2J"


def test_every_format_ranks_by_balanced_wis(db):
    db.policy(min_questions=1)
    assert "no quantile forecasts" in db.run("leaderboard", "--quantiles").stdout
    miss_by(db, HOSTILE, [0.0004])
    miss_by(db, "good", [0.0001])
    predict(db, "good", {0.1: 8}, 11, target=2, made=2)

    page = " ".join(db.run("leaderboard", "--quantiles").stdout.split())
    assert (
        "1 good 1 0.500 0.500 0.0001 0.000 0.0001 0.000 2 =<script>\\x1b[2J 1 2.000 2.000 0.0004"
    ) in page
    assert "good 1 excluded (after_target)" in page
    rows = db.json("leaderboard", "--quantiles")
    assert rows == [row._asdict() for row in db.rows("TABLE skill.quantile_scores")]
    assert rows == forecast_skill.leaderboard(db.url, quantiles=True).as_dicts()
    lines = db.run("leaderboard", "--quantiles", "--format", "csv").stdout.splitlines()
    assert [row["forecaster"] for row in csv.DictReader(lines)] == ["good", f"'{HOSTILE}"]


def test_the_slices_reach_the_scores_and_other_boards_point_here(db):
    miss_by(db, "a", [1, 2, 6])
    predict(db, "a", {0.5: 0}, 11, series="oil", horizon=2)
    for options, wis in {
        "--series": 5,
        "--series=gold": 3,
        "--horizon=2": 11,
        "--since=2020-01-03": 4,
        "--until=2020-01-03": 6,
    }.items():
        assert [row["wis"] for row in db.json("leaderboard", "--quantiles", options)] == [wis]
    unknown = db.run("leaderboard", "--quantiles", "--series=tin", expect=1).stderr
    assert 'no quantile forecasts of a series "tin"' in unknown
    assert "Add --quantiles" in db.run("leaderboard", "--series=oil", expect=1).stderr
    for options in ([], ["--series"]):
        assert "leaderboard --quantiles" in db.run("leaderboard", *options).stdout


def test_options_of_the_other_boards_are_refused():
    for option, value in {
        "--error": "mae",
        "--reference": "own",
        "--topic": "x",
        "--forecast": "first",
        "--lead-days": 3,
    }.items():
        message = run("leaderboard", "--quantiles", option, value, expect=2).stderr
        assert f"{option} does not go with --quantiles" in message


def test_the_report_has_the_scores_and_plots_coverage_against_the_nominal_level(db):
    assert "Quantile forecasts" not in report(db).text
    for target, actual in enumerate([10, 16, 16, 30]):
        predict(
            db, HOSTILE, {0.05: 0, 0.1: 2, **QUARTILES, 0.9: 15, 0.95: 20}, actual, target=target
        )
    predict(db, "median", {0.5: 10}, 13, series="oil")
    predict(db, "broken", {0.1: 10}, 13, series="oil", made=1)

    page = report(db)
    assert "script" not in dict(page.elements)
    assert page.row("25%")[-3:] == ["25%", "75%", "4"]
    assert page.row("3.00")[2:] == ["", "", "3.00", "0.00", "0.00", "3.00", "", "", "1"]
    assert "1 excluded (after_target)" in page.text
    (_, x50, y50), (_, x80, y80), (_, x90, y90) = markers(
        page.plot("Coverage of =<script>\\x1b[2J")
    )
    assert (x80 - x50) / (x90 - x50) == approx(0.3 / 0.4)
    assert y50 == y80 > y90

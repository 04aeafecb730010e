"""Quantile forecasts that could give a plausible, wrong ranking, with their right values."""

import pytest
from pytest import approx

from tests.support.office import CASES, run
from tests.support.quantiles import miss_by

TABLE = "skill.series_quantile"


def ranking(db, column, *options):
    """In order of rank."""
    rows = db.json("leaderboard", "--quantiles", "--min-questions=1", *options)
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    return [(row["forecaster"], round(row[column], 3)) for row in rows]


@pytest.mark.parametrize(
    ("case", "column", "right"),
    [
        ("wis_largest", "balanced_wis", [("broad", 0.359), ("big_only", 2.787)]),
        ("crossing_drops_worst_week", "wis", [("plain", 1), ("tangle", 15.583)]),
        ("interval_without_median", "wis", [("tight", 1), ("loose", 4)]),
    ],
)
def test_the_ranking_needs_no_option(db, case, column, right):
    db.case(case, TABLE)
    assert ranking(db, column) == right


def test_one_forecast_has_no_rank(db):
    db.case("wis_no_minimum", TABLE)
    rows = db.rows("SELECT forecaster, rank FROM skill.quantile_scores")
    assert rows == [("steady", 1), ("one_shot", None)]
    assert "--min-questions" in db.run("leaderboard", "--quantiles").stdout
    assert ranking(db, "n") == [("one_shot", 1), ("steady", 30)]


def test_targets_in_different_units_weigh_alike(db):
    file = CASES / "two_targets_two_units.csv"
    db.run("load", "--quantiles", file, "--map=series=target", "--map=series=location")
    crane = (1.1 * 0.001 / 0.04) ** 0.25
    assert ranking(db, "balanced_wis") == [
        ("crane", approx(crane, abs=5e-4)),
        ("heron", approx(1 / crane, abs=5e-4)),
    ]


def test_a_hubs_nowcasts_load_and_count(db):
    assert "Warning" not in db.run("load", "--quantiles", CASES / "hub_horizon_zero.csv").output
    assert ranking(db, "wis") == [("heron", 2.667), ("crane", 7.333)]


@pytest.mark.parametrize("column", ["relative_wis", "balanced_wis"])
def test_against_a_baseline(db, column):
    db.case("wis_against_baseline", TABLE)
    right = [("baseline", 1), ("heron", 2), ("crane", 13.5)]
    assert ranking(db, column, "--against=baseline") == right


def test_against_needs_a_model_that_is_compared(db):
    db.case("wis_against_baseline", TABLE)
    miss_by(db, "apart", [1])
    for name, cause in {"basline": "nearest names are: baseline", "apart": "no relative"}.items():
        assert cause in db.run("leaderboard", "--quantiles", "--against", name, expect=1).stderr
    refusal = run("leaderboard", "--series", "--against=baseline", expect=2).stderr
    assert "--against excludes --series" in refusal

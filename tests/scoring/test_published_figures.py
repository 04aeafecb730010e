"""Real forecasts, against figures computed elsewhere."""

import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import brier_score_loss

from tests.support.shared_data import read_frame

FILES = ["worked_example.csv", "governors.csv.gz", "forecastbench_markets.csv.gz"]
FILES += [pytest.param("mlb.csv.gz", marks=pytest.mark.slow)]


def test_the_worked_example(db):
    db.load("worked_example.csv")
    standing = db.check()

    board = db.rows("SELECT * FROM skill.leaderboard")
    assert [(r.rank, r.forecaster, round(r.brier, 3), round(r.skill, 3)) for r in board] == [
        (1, "ai_agent", 0.180, 0.143),
        (2, "climatology", 0.210, 0),
        (3, "monte_carlo", 0.230, -0.095),
    ]
    assert [row.standing for row in board] == ["probation", "probation", "shadow"]
    assert board[1].skill == 0
    assert "could still be luck" in standing["ai_agent"].reason
    assert standing["monte_carlo"].reason == (
        "Behind the base rate (skill -0.095 over 40 questions). It is out of the ensemble for now. "
        "It earns a place once its skill reaches +0.057, and is retired if still behind at 100 "
        "questions."
    )


@pytest.mark.classic
@pytest.mark.parametrize("file", FILES)
def test_scores_and_intervals_match_pandas_and_scipy(db, file):
    expected = read_frame("expected_binary.csv").query("file == @file")
    db.load(file)
    standing = db.check()
    own, pooled, known = (db.leaderboard(f"'{name}'") for name in ("own", "pooled", "known"))

    assert set(own) == set(expected.forecaster) != set()
    for want in expected.itertuples():
        row, verdict = own[want.forecaster], standing[want.forecaster]
        for column in ("n", "base_rate", "brier", "reference_brier", "skill"):
            assert getattr(row, column) == approx(getattr(want, column), abs=1e-8)
        assert verdict.skill == approx(want.skill, abs=1e-8)
        assert pooled[want.forecaster].skill == approx(want.skill_pooled, abs=1e-8)
        assert known[want.forecaster].skill == approx(want.skill_known, abs=1e-8)
        for part in ("skill", "window"):
            bounds = [getattr(want, f"{part}_{end}") for end in ("low", "high")]
            found = [getattr(verdict, f"{part}_{end}") for end in ("low", "high")]
            if pd.isna(bounds[0]):
                assert found == [None, None]
            else:
                assert found == approx(bounds, abs=0.06 * (bounds[1] - bounds[0]) + 1e-8)


@pytest.mark.classic
def test_brier_matches_scikit_learn(db):
    db.load("governors.csv.gz")
    rows = read_frame("governors.csv.gz").query("forecast_at < resolved_at")
    latest = rows.sort_values("forecast_at", kind="stable").groupby(["forecaster", "question_id"])

    expected = {
        name: approx(brier_score_loss(group.outcome, group.point_probability))
        for name, group in latest.last().groupby("forecaster")
    }
    assert {name: row.brier for name, row in db.leaderboard().items()} == expected

from datetime import date

import pytest

from forecast_skill import replay

GOOD = {"vegas", "vegas_open", "fivethirtyeight", "fivethirtyeight_old"}


def test_only_the_bad_sources_are_retired_and_from_2015_the_ensemble_matches_vegas(db):
    db.load("mlb.csv.gz")
    names = {name for (name,) in db.rows("SELECT forecaster FROM skill.coverage")}
    changes = replay(db.url)
    assert names > GOOD
    assert {change.forecaster for change in changes if change.standing == "retired"} == names - GOOD

    scores = replay(db.url, since=date(2015, 1, 1), ensembles=True)
    brier = {row.ensemble: row.brier for row in scores}
    assert brier["learned"] <= 0.23975 < brier["members_weighted"]
    assert brier["members_weighted"] < brier["members_equally"] < brier["everyone_equally"]


@pytest.mark.classic
def test_the_classic_rules_retire_vegas_for_a_time_and_only_k29_for_good(db):
    db.load("mlb.csv.gz")
    changes = replay(db.url)

    assert {change.forecaster for change in changes if change.final} == {"k29"}
    assert any(c.forecaster == "vegas" and c.standing == "retired" for c in changes)


@pytest.mark.classic
def test_if_each_of_their_retirements_were_final_vegas_would_be_lost_in_2011(db, tmp_path):
    db.load("mlb.csv.gz")
    (tmp_path / "always.toml").write_text('final = "always"')
    changes = db.json("replay", "--policy", tmp_path / "always.toml", "--until", "2012-01-01")

    (lost,) = (c["night"] for c in changes if c["forecaster"] == "vegas" and c["final"])
    assert date.fromisoformat(lost).year == 2011

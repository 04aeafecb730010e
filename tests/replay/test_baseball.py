from datetime import date

from forecast_skill import replay


def test_only_k29_goes_final_and_the_weighted_members_beat_everyone(db):
    db.load("mlb.csv.gz")
    changes = replay(db.url)

    assert {change.forecaster for change in changes if change.final} == {"k29"}
    assert any(c.forecaster == "vegas" and c.standing == "retired" for c in changes)
    brier = {row.ensemble: row.brier for row in changes.ensembles}
    assert brier["members_weighted"] < brier["members_equally"] < brier["everyone_equally"]


def test_from_2015_the_learned_ensemble_matches_vegas(db):
    db.load("mlb.csv.gz")
    scores = replay(db.url, policy={"ensemble": "learned"}, since=date(2015, 1, 1), ensembles=True)

    brier = {row.ensemble: row.brier for row in scores}
    assert brier["learned"] <= 0.23975 < brier["members_weighted"]
    assert brier["members_weighted"] < brier["members_equally"] < brier["everyone_equally"]


def test_the_steady_rules_retire_no_good_source_and_k29_for_good(db):
    db.load("mlb.csv.gz")
    changes = replay(db.url, policy={"rules": "steady"})

    retired = {change.forecaster for change in changes if change.standing == "retired"}
    assert not retired & {"vegas", "vegas_open", "fivethirtyeight", "fivethirtyeight_old"}
    assert "k29" in {change.forecaster for change in changes if change.final}


def test_if_every_retirement_were_final_vegas_would_be_lost_in_2011(db, tmp_path):
    db.load("mlb.csv.gz")
    (tmp_path / "always.toml").write_text('final = "always"')
    changes = db.json("replay", "--policy", tmp_path / "always.toml", "--until", "2012-01-01")

    (lost,) = (c["night"] for c in changes if c["forecaster"] == "vegas" and c["final"])
    assert date.fromisoformat(lost).year == 2011

from datetime import date

from forecast_skill.database import Database
from forecast_skill.replay.past import Past
from forecast_skill.replay.run import run_replay


def test_only_k29_goes_final_and_the_weighted_members_beat_everyone(db):
    db.load("mlb.csv.gz")
    replay = run_replay(Past.read(Database(db.connection)))

    assert {change["forecaster"] for change in replay.changes if change["final"]} == {"k29"}
    assert any(c["forecaster"] == "vegas" and c["standing"] == "retired" for c in replay.changes)
    brier = {row["ensemble"]: row["brier"] for row in replay.scoreboard.rows()}
    assert brier["members_weighted"] < brier["members_equally"] < brier["everyone_equally"]


def test_from_2015_the_learned_ensemble_matches_vegas(db):
    db.load("mlb.csv.gz")
    past = Past.read(Database(db.connection), {"ensemble": "learned"})
    scores = run_replay(past, since=date(2015, 1, 1)).scoreboard.rows()

    brier = {row["ensemble"]: row["brier"] for row in scores}
    assert brier["learned"] <= 0.23975 < brier["members_weighted"]
    assert brier["members_weighted"] < brier["members_equally"] < brier["everyone_equally"]


def test_the_steady_rules_retire_no_good_source_and_k29_for_good(db):
    db.load("mlb.csv.gz")
    changes = run_replay(Past.read(Database(db.connection), {"rules": "steady"})).overturned

    retired = {change.forecaster for change in changes if change.standing == "retired"}
    assert not retired & {"vegas", "vegas_open", "fivethirtyeight", "fivethirtyeight_old"}
    assert "k29" in {change.forecaster for change in changes if change.final}


def test_if_every_retirement_were_final_vegas_would_be_lost_in_2011(db, tmp_path):
    db.load("mlb.csv.gz")
    (tmp_path / "always.toml").write_text('final = "always"')
    changes = db.json("replay", "--policy", tmp_path / "always.toml", "--until", "2012-01-01")

    (lost,) = (c["night"] for c in changes if c["forecaster"] == "vegas" and c["final"])
    assert date.fromisoformat(lost).year == 2011

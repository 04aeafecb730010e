from datetime import date

import pytest

from forecast_skill import replay

pytestmark = pytest.mark.slow

GOOD = {"vegas", "vegas_open", "fivethirtyeight", "fivethirtyeight_old"}
TURN = date(2015, 1, 1)


def test_only_the_bad_sources_are_retired_and_from_2015_the_ensemble_matches_vegas(baseball):
    names = {name for (name,) in baseball.rows("SELECT forecaster FROM skill.coverage")}
    earlier, later = replay(baseball.url, until=TURN), replay(baseball.url, since=TURN)
    changes = [*earlier, *later]
    assert names > GOOD
    assert {change.forecaster for change in changes if change.standing == "retired"} == names - GOOD

    brier = {row.ensemble: row.brier for row in later.ensembles}
    assert brier["learned"] <= 0.23975 < brier["members_weighted"]
    assert brier["members_weighted"] < brier["members_equally"] < brier["everyone_equally"]


def test_the_classic_rules_retire_vegas_for_a_time_and_only_k29_for_good(baseball):
    changes = replay(baseball.url, preset="classic")

    assert {change.forecaster for change in changes if change.final} == {"k29"}
    assert any(c.forecaster == "vegas" and c.standing == "retired" for c in changes)


def test_if_each_of_their_retirements_were_final_vegas_would_be_lost_in_2011(baseball, tmp_path):
    (tmp_path / "always.toml").write_text('final = "always"')
    policy = ("--preset=classic", "--policy", tmp_path / "always.toml")
    changes = baseball.json("replay", *policy, "--until", "2012-01-01")

    (lost,) = (c["night"] for c in changes if c["forecaster"] == "vegas" and c["final"])
    assert date.fromisoformat(lost).year == 2011

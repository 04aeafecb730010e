import pytest

from tests.support.office import ROOT, spawn
from tests.support.shared_data import path, read_bytes

EXAMPLE = ROOT / "src" / "forecast_skill" / "demo" / "worked_example.csv"


@pytest.mark.parametrize(
    "name",
    [
        "worked_example.csv",
        "governors.csv.gz",
        "forecastbench_markets.csv.gz",
        pytest.param("mlb.csv.gz", marks=pytest.mark.slow),
    ],
)
def test_a_file_gives_the_rows_and_the_leaderboard_of_a_plain_copy(server, db, name):
    db.run("load", path(name))
    digest = "SELECT md5(string_agg(f::text, '' ORDER BY id)) FROM forecast_resolution AS f"
    with server.database() as copied:
        copied.load(name)
        assert db.value(digest) == copied.value(digest)
        skills = {name: row.skill for name, row in copied.leaderboard().items()}
    assert len(skills) >= 3
    assert {name: row.skill for name, row in db.leaderboard().items()} == pytest.approx(skills)


def test_series_give_the_rows_of_a_plain_copy(db):
    with db.connection.cursor().copy(
        "COPY skill.series_forecast FROM STDIN (FORMAT csv, HEADER)"
    ) as copy:
        copy.write(read_bytes("hub_point.csv.gz"))
    copied = db.rows("DELETE FROM skill.series_forecast RETURNING *")
    db.run("load", "--series", path("hub_point.csv.gz"))
    assert "Added 0 rows" in db.run("load", "--series", path("hub_point.csv.gz")).stdout
    assert sorted(db.rows("SELECT * FROM skill.series_forecast")) == sorted(copied)


@pytest.mark.slow
def test_the_demo_ranks_a_file_and_leaves_your_database_alone(bare):
    shown = spawn("forecast-skill", "demo", EXAMPLE, DATABASE_URL=bare.url).stdout
    for words in ("Added 120 rows", "+0.143", "-0.095", "shadow"):
        assert words in shown
    assert bare.rows("SELECT * FROM pg_stat_user_tables") == []


@pytest.mark.slow
def test_the_demo_scores_a_file_that_is_too_short_to_judge(tmp_path):
    (file := tmp_path / "mine.csv").write_text("Chance;Outcome\n80;yes\n20;no\n")
    options = ("--forecaster", "me", "--map", "probability=Chance", "--percent")
    shown = spawn("forecast-skill", "demo", file, *options).stdout
    assert "needs 23 more" in shown
    assert f"{1 - 0.2**2 / 0.25:+.3f}" in shown

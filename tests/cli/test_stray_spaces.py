"""A space at either end of a name shows on the terminal, and is kept in CSV and JSON."""

import csv
import io

import pytest

from forecast_skill.terminal.output import table
from forecast_skill.terminal.pages import print_warnings
from forecast_skill.text import visible_name
from tests.support import quantiles
from tests.support.prices import predict
from tests.support.records import GOOD, record

SHOWN = {
    "owl ": '"owl "',
    " lark": '" lark"',
    "wren\t": r"wren\t",
    "\xa0kite": r"\xa0kite",
    "\xa0\xa0": r"\xa0\xa0",
}


@pytest.fixture
def birds(db):
    db.policy(resamples=100)
    for name in SHOWN:
        db.answer(name, *record(GOOD, 30))
    return db


def test_in_tables_of_sources(birds):
    for command in ("check --quiet", "check", "leaderboard", "leaderboard --live", "replay"):
        cells = birds.run(*command.split()).stdout.split("  ")
        assert set(SHOWN.values()) <= {cell.split("\n")[-1].strip() for cell in cells}, command


def test_csv_and_json_keep_the_name(birds):
    assert {row["forecaster"] for row in birds.json("check")} == set(SHOWN)
    text = birds.run("check", "--format", "csv").stdout
    assert {row["forecaster"] for row in csv.DictReader(io.StringIO(text))} == set(SHOWN)


def test_a_name_of_spaces_alone(db):
    db.answer("  ", *record(GOOD, 30))
    assert "(no name)" in db.run("leaderboard").stdout
    assert '"  "' in db.run("source", "pin", "  ", "--reason", "r", expect=1).stderr


def test_in_what_the_source_commands_say(birds):
    said = birds.run("source", "register", " lark", "--replaces", "owl ").stdout
    assert said.startswith('Registered " lark".\nIt replaces "owl ", and')
    assert 'by " lark"' in " ".join(birds.run("check").stdout.split())
    assert '" lark"' in birds.run("source", "pin", " lark", "--reason", "r").stdout


@pytest.mark.parametrize("command", [["register", "owl"], ["pin", "owl", "--reason", "r"]])
def test_among_the_nearest_names(birds, command):
    assert 'nearest names are: "owl ", ' in birds.run("source", *command, expect=1).stderr


def test_in_warnings_and_probes(db):
    for name in (" lark", " wren", "owl "):
        db.forecast(name, probability=70, times=3)
    for command, status in (("check", 0), ("leaderboard", 0), ("health", 2)):
        said = " ".join(db.run(command, expect=status).output.split())
        assert all(f'"{name}" (looks like' in said for name in (" lark", " wren", "owl ")), command


def test_in_series_and_their_warnings(db):
    predict(db, "owl ", lambda k: k + 1.0, 30, series=" gold", naive=0)
    predict(db, " lark", 1.0, 2, series=" gold")
    db.execute("UPDATE skill.series_forecast SET actual = predicted, last_observed = predicted")
    page = db.run("leaderboard", "--series").stdout
    assert '" gold"  " lark"' in page
    assert '"owl " on " gold" (equal in all 30 rows)' in page
    assert '" gold"  "owl "' in db.run("check").stdout


def test_in_the_caveats_of_quantiles(db):
    quantiles.miss_by(db, "owl ", [1])
    quantiles.miss_by(db, " lark", [1], first=5)
    page = db.run("leaderboard", "--quantiles").stdout
    assert 'shares no forecast with "owl "' in page
    assert 'shares no forecast with " lark"' in page


def test_sql_and_python_quote_the_same_names(db):
    for name in (*SHOWN, "snowy owl", "snowy  owl", " ", '"owl"'):
        assert db.value("SELECT skill._visible(%s)", name) == visible_name(name)


def test_no_line_breaks_at_a_stray_space(capsys):
    for length in range(70, 100):
        print_warnings({"p": f'{"x" * length} and " owl "'}, under_a_table=True)
        assert '" owl "' in capsys.readouterr().out
    # Its last word would end exactly at the edge of the page.
    assert 'owl "' in table([{"forecaster": f"{'x' * 95} owl "}], ["forecaster"])

"""A space at either end of a name shows on the terminal, and is kept in CSV and JSON."""

import csv
import io

import pytest

from forecast_skill.output import shown_sentence, table
from forecast_skill.tables import print_warnings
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
    assert birds.json("check")[1]["reason"].endswith("; replaced by  lark")
    assert '" lark"' in birds.run("source", "pin", " lark", "--reason", "r").stdout


@pytest.mark.parametrize("command", [["register", "owl"], ["pin", "owl", "--reason", "r"]])
def test_among_the_nearest_names(birds, command):
    assert r"The nearest names are: owl\x20, " in birds.run("source", *command, expect=1).stderr


def test_an_operators_words_stay_as_typed(birds):
    reason = "old; replaced by a  feed"
    assert reason in birds.run("source", "retire", "owl ", "--reason", reason).stdout


def test_in_warnings_and_probes(db):
    for name in (" lark", " wren", "owl "):
        db.forecast(name, probability=70, times=3)
    for command, status in (("check", 0), ("leaderboard", 0), ("health", 2)):
        words = db.run(command, expect=status).output.split()
        assert {r"\x20lark", r"\x20wren", r"owl\x20"} <= set(words), command
    details = {row["probe"]: row["detail"] for row in db.json("health", expect=2)}
    assert "owl  (" in details["percent_scale"]


def test_in_series_and_their_warnings(db):
    predict(db, "owl ", lambda k: k + 1.0, 30, series=" gold", naive=0)
    predict(db, " lark", 1.0, 2, series=" gold")
    db.execute("UPDATE skill.series_forecast SET actual = predicted, last_observed = predicted")
    page = db.run("leaderboard", "--series").stdout
    assert '" gold"  " lark"' in page
    assert r"owl\x20 on \x20gold (equal in all 30 rows)" in page
    assert '" gold"  "owl "' in db.run("check").stdout


def test_in_the_caveats_of_quantiles(db):
    quantiles.miss_by(db, "owl ", [1])
    quantiles.miss_by(db, " lark", [1], first=5)
    page = db.run("leaderboard", "--quantiles").stdout
    assert r"shares no forecast with owl\x20" in page
    assert r"shares no forecast with \x20lark" in page


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("snowy owl (3), lark on gold; 2 more", "snowy owl (3), lark on gold; 2 more"),
        ("( owl, lark ), (  wren ; 2 more)", r"(\x20owl, lark\x20), (\x20\x20wren\x20; 2 more)"),
        ("snowy  owl   (3)", r"snowy\x20 owl\x20\x20 (3)"),
        ('"owl" and "owl "', '"owl" and "owl "'),
    ],
)
def test_only_stray_spaces_are_spelt_out(sentence, shown):
    assert shown_sentence(sentence) == shown


def test_no_line_breaks_at_a_stray_space(capsys):
    for length in range(70, 100):
        print_warnings({"p": f'{"x" * length} and " owl "'}, under_a_table=True)
        assert '" owl "' in capsys.readouterr().out
    # Its last word would end exactly at the edge of the page.
    assert 'owl "' in table([{"forecaster": f"{'x' * 95} owl "}], ["forecaster"])

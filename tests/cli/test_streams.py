"""Output that has nowhere to go, and a health that cannot be measured."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.office import ROOT, run, spawn
from tests.support.records import GOOD, record

FULL = "Error: cannot write the output: No space left on device\n"
CLOSED = "Error: cannot write the output: it is closed\n"
STORED = "The check is stored, so the next will not repeat its news: see skill.standing_history.\n"


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("forecast-skill leaderboard --format=csv > /dev/full", 1, FULL),
        ("forecast-skill --help > /dev/full", 1, FULL),
        ("alembic upgrade head --sql > /dev/full", 1, FULL),
        ("forecast-skill health > /dev/full", 3, FULL),
        ("forecast-skill health > /dev/full 2>&1", 3, ""),
        ("forecast-skill check --format=json > /dev/full", 1, FULL + STORED),
        ("forecast-skill status >&-", 1, CLOSED),
        ("forecast-skill refresh --quiet >&- 2>&-", 0, ""),
        (
            "forecast-skill load - <&-",
            1,
            "Error: cannot read standard input: Bad file descriptor\n",
        ),
    ],
)
def test_one_line_and_no_traceback(db, command, status, message):
    path = f"{Path(sys.executable).parent}:{os.defpath}"
    variables = {"PATH": path, "DATABASE_URL": db.url, "PYTHONPATH": str(ROOT / "src")}
    result = subprocess.run(command, shell=True, cwd=ROOT, env=variables, capture_output=True)
    assert (result.returncode, result.stderr.decode()) == (status, message)


@pytest.mark.parametrize(
    "locale",
    [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "latin-1"}],
    ids=["ASCII", "Latin-1"],
)
@pytest.mark.parametrize("output_format", ["table", "csv"])
def test_news_is_told_in_utf_8_whatever_the_locale(db, locale, output_format):
    db.answer("Zoë 王", *record(GOOD, 30))
    db.answer("zoë 王", *record(GOOD, 30))
    arguments = ("check", "--quiet", f"--format={output_format}")
    result = spawn("forecast-skill", *arguments, DATABASE_URL=db.url, **locale)
    assert "Zoë 王" in result.stdout
    assert "Zoë 王" in result.stderr


def test_health_that_cannot_measure_says_so_where_the_monitor_reads(bare, tmp_path):
    (line,) = bare.run("health", expect=3).stdout.splitlines()
    assert line.startswith("UNKNOWN: ")
    assert "not been upgraded" in line

    file = tmp_path / "skill.prom"
    file.write_text("forecast_skill_health_up 1\n")
    with file.open() as being_read:
        nowhere = f"--database-url=postgresql:///db?host={tmp_path}"
        run("health", nowhere, "--format=prometheus", "-o", file, expect=3)
        assert being_read.read() == "forecast_skill_health_up 1\n"
    samples = [line for line in file.read_text().splitlines() if not line.startswith("#")]
    assert samples == ["forecast_skill_health_up 0"]
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.slow
def test_health_is_unknown_when_the_server_is_silent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pg")
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(str(folder / ".s.PGSQL.5432"))
        silent.listen()
        url = f"postgresql:///db?host={folder}"
        result = spawn("forecast-skill", "health", "--timeout=1", expect=3, DATABASE_URL=url)
    assert result.stdout == "UNKNOWN: gave up after 1 s\n"

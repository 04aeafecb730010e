"""The page as Chromium lays it out."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.office import day
from tests.support.pages import report
from tests.support.quantiles import QUARTILES, predict
from tests.support.records import BAD, GOOD, record

WIDTHS = [390, 1280]
LONG = "W" * 255
FLAGS = """
    --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --log-level=3 --dump-dom"""


@pytest.fixture
def measure(tmp_path):
    """For each width, what measure.html finds in a page."""
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not installed")

    def measure(page):
        frames = Path(__file__).with_name("measure.html").read_text()
        frames = frames.replace("WIDTHS", str(WIDTHS))
        file = tmp_path / "frames.html"
        file.write_text(frames.replace("PAGE", json.dumps(page).replace("<", r"\u003c")))
        options = [*FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}"]
        if os.geteuid() == 0:
            options.append("--no-sandbox")
        dom = subprocess.check_output([program, *options, file.as_uri()], text=True, timeout=120)
        return json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))

    return measure


def test_every_score_is_on_the_screen_of_a_phone_and_of_a_desk(db, measure):
    db.answer(LONG, *record(GOOD, 30))
    for number in range(30):
        db.answer(f"s{number}", *record(BAD, 30))
    db.answer(LONG.lower(), *record(GOOD, 2))
    # One that comes late brings in the column of time covered.
    db.execute(
        "UPDATE forecast_resolution SET forecast_at = forecast_at + (resolved_at - forecast_at) / 2"
        " WHERE forecaster = 's29'"
    )
    db.execute(
        """INSERT INTO skill.series_forecast
        SELECT %s, series, 1, d, d + interval '12 h', 97, 99, 100
        FROM generate_series(timestamptz '2020-01-01Z', '2020-01-30Z', '24 h') AS d,
            unnest(ARRAY[%s, 'gold']) AS series""",
        *(LONG, LONG),
    )
    predict(db, LONG, QUARTILES, 11)
    predict(db, "twice", {level: 2 * value for level, value in QUARTILES.items()}, 22)
    for k in range(2):
        db.execute(
            "INSERT INTO skill._published VALUES (DEFAULT, %s, %s, 1, %s)",
            *(f"q{k:06}", abs(1 - k - 0.2), day(k)),
        )
    db.check()
    # A backtest that skips questions brings in their share, and two members can disagree.
    db.answer("backtest", *record([0.35], 26))
    db.say("backtest", 0.1, LONG)
    db.say(LONG, 0.9, LONG)
    db.execute("SELECT skill.pin_source('s0', %s)", LONG)
    db.check()
    wanted = {
        "leaderboard": {LONG, "+0.640", "promoted", "\u22120.960", "100%", "Lookalike names"},
        "advice": {"backtest", "Check its record", "Stop using it"},
        "disputes": {LONG, "10%", "90%"},
        "series": {LONG, "+0.667"},
        "quantiles": {LONG, "0.707", "1.414"},
        "health": {"fail", "Active negative skill"},
        "published": {LONG, "+0.840"},
        "weights": {LONG, "s0"},
    }

    page = report(db, "--title", LONG, "--forecaster", LONG)
    for width, found in zip(WIDTHS, measure(page.html), strict=True):
        assert found["viewport"] == width
        assert found["off_screen"] == []
        assert found["sideways"] == []
        assert min(found["plot_text"]) >= 9
        assert max(found["strip_places"]) == 1, "a strip is out of line with its scale"
        for section, texts in wanted.items():
            assert texts <= set(found["seen"][section])

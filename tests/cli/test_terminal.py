"""What depends on a terminal: the cells that a character takes, and progress drawn in place."""

import os
import pty
import sys

from forecast_skill import progress
from forecast_skill.terminal.output import table


def test_wide_and_combining_characters_keep_the_columns_aligned():
    rows = [{"forecaster": name, "n": 7} for name in ("007", "予報士", "Zoe\u0308")]
    assert table(rows, ["forecaster", "n"]).splitlines()[2:] == [
        "007" + " " * 9 + "7",
        "予報士" + " " * 6 + "7",
        "Zoe\u0308" + " " * 9 + "7",
    ]


def test_a_name_of_wide_and_narrow_characters_is_wrapped_within_the_page():
    lines = table([{"forecaster": "予" * 60 + "x" * 60 + " "}], ["forecaster"]).splitlines()
    assert lines[2:] == ['"' + "予" * 49, "予" * 11 + "x" * 60 + ' "']


def test_progress_is_one_line_on_a_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        with progress.status_line() as show:
            show("Read 1 row")
            show("Read 2 rows", always=True)
        drawn = b""
        while not drawn.endswith(b"\n"):
            drawn += os.read(screen, 1000)
    os.close(screen)
    assert drawn.index(b"Read 1 row") < drawn.index(b"Read 2 rows")
    assert drawn.count(b"\n") == 1


def test_quick_work_shows_only_its_last_line_elsewhere(capsys):
    with progress.status_line() as show:
        show("Read 1 row")
        show("Read 2 rows", always=True)
    assert capsys.readouterr() == ("", "Read 2 rows\n")

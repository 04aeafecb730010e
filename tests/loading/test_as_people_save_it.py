import gzip
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.office import CASES, COLUMNS

CLEAN = """\
forecaster,question_id,point_probability,outcome,status,forecast_at,resolved_at
Zoë,q1,0.3,1,resolved,2026-03-04T15:30:00Z,2026-03-25T09:00:00Z
Zoë,q2,0.075,0,resolved,2026-03-04T15:30:00Z,2026-03-25T09:00:00Z
NA,q3,1,,open,2026-03-04T15:30:00Z,
"""
MADE, RESOLVED = datetime(2026, 3, 4, 15, 30, tzinfo=UTC), datetime(2026, 3, 25, 9, tzinfo=UTC)
STORED = [
    ("Zoë", "q1", 0.3, True, "resolved", MADE, RESOLVED),
    ("Zoë", "q2", 0.075, False, "resolved", MADE, RESOLVED),
    ("NA", "q3", 1, None, "open", MADE, None),
]
HEADER, BODY = CLEAN.split("\n", 1)


def changed(*pairs, text=CLEAN):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def dated(made, resolved):
    return changed("2026-03-04T15:30:00Z", made, "2026-03-25T09:00:00Z", resolved)


FORMS = {
    "clean": [CLEAN],
    "gzip": [gzip.compress(CLEAN.encode())],
    "bom and crlf": ["\ufeff" + changed("\n", "\r\n")],
    "cr": [changed("\n", "\r")],
    "no last newline": [CLEAN.rstrip()],
    "semicolons and decimal commas": [changed(",", ";", "0.", "0,")],
    "tabs": [changed(",", "\t")],
    "all quoted": ['"' + changed(",", '","', "\n", '"\n"')[:-1]],
    "header case and spaces": [
        changed(",", " , ", text=HEADER.title().replace("_", " ")) + "\n" + BODY
    ],
    "padded cells": [changed(",", "\u00a0, ")],
    "title": ['sep=,\n"Forecasts, March\n,,,\n' + CLEAN],
    "empty rows": [changed("\n", "\n\n,,,,,,\n")],
    "empty columns": [changed("\n", ",,\n")],
    "short rows": [changed("Z,\n", "Z\n")],
    "header twice": [changed("\nNA", f"\n{HEADER}\nNA")],
    "percent signs": [changed("0.3", "30%", "0.075", "7.5 %", "q3,1", "q3,100%")],
    "bare percent": [changed("0.3", "30", "0.075", "7.5", "q3,1", "q3,100"), "--percent"],
    "true and false": [changed(",1,r", ",TRUE,r", ",0,r", ",FALSE,r")],
    "yes and no": [changed(",1,r", ",Yes,R", ",0,r", ",no,r", ",,open", ",NA,OPEN")],
    "float outcomes": [changed(",1,r", ",1.0,r", ",0,r", ",0.00,r")],
    "no status": [changed("status,", "", "resolved,", "", "open,", "")],
    "own statuses": [
        changed("resolved,", "Closed,", "open", "live"),
        *("--map", "resolved=closed", "--map", "open=live"),
    ],
    "own titles": [
        changed("forecaster", "Who", "point_probability", "P(yes)"),
        *("--map", "forecaster=who", "--map", "probability=P(yes)"),
    ],
    "cp1252": [CLEAN.encode("cp1252"), "--encoding", "cp1252"],
    "utf-16": [changed(",", "\t").encode("utf-16"), "--encoding", "utf-16"],
    "day first, shown by a later cell": [dated("04/03/2026 15:30", "25/03/2026 9:00")],
    "month first, shown by a later cell": [dated("3/4/2026 3:30 PM", "3/25/2026 9:00:00 AM")],
    "short years": [dated("04.03.26 15:30", "25.03.26 09:00"), "--date-order", "dmy"],
    "month names": [dated('"March 4th, 2026 15:30"', "25-Mar-26 09:00 GMT")],
    "a weekday, and the day first": [dated("Wed 4th March 2026 at 3:30 p.m.", "20260325 9:00")],
    "offsets": [dated("2026-03-04 10:30-05", "2026/03/25 14:30 +0530")],
    "local times": [
        dated("2026-03-04 10:30", "2026-03-25 05:00"),
        "--timezone",
        "America/New_York",
    ],
}


def stored(db):
    return [tuple(row) for row in db.rows(f"SELECT {COLUMNS} FROM forecast_resolution ORDER BY id")]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_stores_the_same_rows(db, load, form):
    load(db, *FORMS[form])
    assert stored(db) == STORED


def test_seconds_need_no_leading_zero(db):
    db.load_case("unpadded_seconds")
    first = datetime(2025, 2, 1, 9, 5, 7, tzinfo=UTC)
    rows = len((CASES / "unpadded_seconds.csv").read_text().splitlines()) - 1
    assert [row[5] for row in stored(db)] == [
        first + timedelta(days=k, seconds=k) for k in range(rows)
    ]


def test_no_part_of_a_clock_needs_a_leading_zero(db, load):
    seconds_into_the_day = {
        "2026-03-04 9:5": 9 * 3600 + 5 * 60,
        "2026-03-04T09:5:07Z": 9 * 3600 + 5 * 60 + 7,
        "2026-03-04T9:05:7.25+01:00": 8 * 3600 + 5 * 60 + 7.25,
        "4 March 2026 1:2:3 PM": 13 * 3600 + 2 * 60 + 3,
    }
    rows = "".join(f"{made},0.5,1\n" for made in seconds_into_the_day)
    load(db, f"forecast_at,probability,outcome\n{rows}", "--forecaster=me")
    midnight = datetime(2026, 3, 4, tzinfo=UTC)
    found = [(row[5] - midnight).total_seconds() for row in stored(db)]
    assert found == list(seconds_into_the_day.values())


def test_standard_input_may_be_gzipped(db):
    db.run("load", "-", input=gzip.compress(CLEAN.encode()))
    assert stored(db) == STORED


REFUSALS = {
    "date order": (dated("04/03/2026", "05/03/2026"), "line 2", "04/03/2026", "--date-order dmy"),
    "mixed dates": (dated("25/03/2026", "03/26/2026"), "line 2", "does not fit", "25/03/2026"),
    "no such day in a named month": (dated("31-Sept-26", ""), "line 2", "is not a date"),
    "an hour without minutes": (dated("4 March 2026 7", ""), "line 2", "is not a date"),
    "a point for the colon": (dated("2026-03-04 15.30", ""), "line 2", "is not a date"),
    "no such day": (dated("2026-02-30", ""), "line 2", "is not a date"),
    "serial date": (dated("46085", ""), "line 2", "is a number"),
    "bare percent": (changed("0.075", "30"), "line 3", '"30"', "--percent"),
    "a row of totals": (CLEAN + "Total:,,1.375,,,,\n", "line 5", "is a total, remove it"),
    "negative": (changed("0.075", "-0.1"), "line 3", "outside 0 to 1"),
    "over 100%": (changed("0.075", "101%"), "line 3", "outside 0% to 100%"),
    "infinite": (changed("0.075", "inf"), "line 3", "not a probability"),
    "half an outcome": (changed(",0,r", ",0.49,r"), "line 3", "neither yes nor no"),
    "cp1252": (CLEAN.encode("cp1252"), "line 2", "0xEB", "--encoding"),
    "late bad byte": ((CLEAN + BODY * 200).encode() + b"\xe9", "line 605", "--encoding"),
    "utf-16": (CLEAN.encode("utf-16-le").replace(b"\xeb", b"e"), "line 1", "--encoding"),
    "bare comma": (changed("0.075", "0,075"), "line 3", "8 of the header's 7"),
    "cut short": (CLEAN[: CLEAN.index(",open")], "line 4", "cut short"),
    "open quote": (changed("q2", '"q2'), "line 3", "never closed"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "to its end"),
    "no name": (changed("NA,", ","), "line 4", "--forecaster"),
    "long name": (changed("NA", "x" * 256), "line 4", "255"),
    "long field": (changed("q2", "x" * 131_073), "line 3", "131,072"),
    "long row": (CLEAN + "," * 2_000_000, "line 5", "1,048,576"),
    "no names": (changed("forecaster", "who"), '"who"', "--map forecaster=", "--forecaster"),
    "no probability": (changed("point_probability", "p"), '"p"', "--map probability="),
    "twin columns": (changed("status", "Outcome"), "line 1", "one meaning"),
    "series": ("forecaster,series,predicted\n", "add --series"),
    "empty": ("\n\n", "is empty"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_doubtful_file_is_refused_whole_with_its_cause(db, load, case):
    content, *words = REFUSALS[case]
    message = load(db, content, expect=1).stderr
    assert [word for word in words if word not in message] == []
    assert len(message) < 600
    assert stored(db) == []


def test_an_ambiguous_date_is_read_as_the_option_says(db, load):
    load(db, dated("03/04/2026", "03/04/2026"), "--date-order", "mdy")
    assert stored(db)[0][-2:] == (
        datetime(2026, 3, 4, tzinfo=UTC),
        datetime(2026, 3, 4, 23, 59, 59, 999999, tzinfo=UTC),
    )


def test_whatever_is_left_out_or_assumed_is_said(db, load):
    content = "qid,probability,outcome,status,forecast_at\n1,,,annulled,2026-03-04\n2,.5,1,open,\n"
    notes = load(db, content, "--forecaster", "me").stderr
    for words in ('Not loaded: "qid"', "no question column", '"annulled"', "read as UTC"):
        assert words in notes
    assert "No probability, so not scored: 1 row" in notes
    assert "Open in spite of an outcome, so not scored: 1 row" in notes


def test_only_a_visible_difference_makes_another_source(db, load):
    names = ["Zoë M", "Zoe\u0308\u00a0M", "\u200bZoë M", "zoë m"]
    content = "forecaster,probability,outcome\n" + "".join(f"{name},0.5,1\n" for name in names)
    assert '"Zoë M" and "zoë m" look alike' in load(db, content).stderr
    assert [row[0] for row in stored(db)] == ["Zoë M"] * 3 + ["zoë m"]


def test_only_a_visible_difference_makes_another_status(db, load):
    content = "probability,outcome,status\n0.5,,annulé\n0.5,,annule\u0301\n"
    assert "not scored: 2 rows" in load(db, content, "--forecaster=me").stderr
    assert [row[4] for row in stored(db)] == ["annulé"] * 2


@pytest.mark.parametrize("name", ["owl.", "\uff4f\uff57\uff4c", "O wl"])
@pytest.mark.parametrize("role", ["forecaster", "question", "option", "event", "topic"])
def test_a_name_that_looks_like_another_gets_a_warning(db, load, role, name):
    content = f"{role},probability,outcome\nowl,0.2,0\n{name},0.2,0\nv1.1,0.2,0\nv11,0.2,0\n"
    said = load(db, content, "--forecaster=me").stderr
    (warning,) = [line for line in said.splitlines() if "look alike" in line]
    assert f'"{name}"' in warning


def test_a_file_without_outcomes_is_loaded_as_open_once_that_is_confirmed(db, load):
    content = "forecaster,question,probability\na,q,0.5\n"
    assert "still open: --map outcome=" in load(db, content, expect=1).stderr
    load(db, content, "--map", "outcome=")
    assert stored(db) == [("a", "q", 0.5, None, "open", None, None)]


def test_names_stay_text(db, load):
    name = 'x\'); DROP TABLE t; -- \\N %s {0}\t"a",\n\x1b[31mb'
    load(db, 'forecaster,probability,outcome\n"' + name.replace('"', '""') + '",0.5,1\n')
    assert db.value("SELECT forecaster FROM forecast_resolution") == name


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--map", "chance=p"], 1, "there are: probability"),
        (["--map", "topic=Area"], 1, 'no column for "Area"'),
        (["--map", "probability="], 1, "cannot be left out"),
        (["--map", "topic=status", "--map", "question=status"], 1, "more than one role"),
        (["--encoding", "hex"], 2, "not an encoding"),
        (["--timezone", "../Mars"], 2, "not a zone"),
        (["--forecaster", " "], 2, "1 to 255"),
    ],
)
def test_a_wrong_option_is_named(db, load, options, status, words):
    assert words in load(db, CLEAN, *options, expect=status).stderr


def test_a_missing_file_is_named(db, tmp_path):
    assert "No such file" in db.run("load", tmp_path / "none.csv", expect=1).stderr

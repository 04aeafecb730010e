import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

import forecast_skill
from forecast_skill.errors import Failure
from forecast_skill.loading.rows import BATCH_ROWS

HEADER = "forecaster,question,probability,outcome,forecast_at,resolved_at\n"
OPEN = HEADER + "a,q1,0.3,,2026-01-01,\n"
RESOLVED = HEADER + "a,q1,0.3,yes,2026-01-01,2026-02-01\n"
BARE = "forecaster,probability,outcome\n"


def stored(db):
    query = "SELECT point_probability, outcome, status FROM forecast_resolution ORDER BY id"
    return [tuple(row) for row in db.rows(query)]


def test_identical_rows_are_all_stored_but_only_once(db, load):
    thrice = HEADER + "a,q1,0.3,yes,,\n" * 3
    assert "Added 3 rows" in load(db, thrice).stdout
    assert "Added 0 rows to public.forecast_resolution and updated 0; 3 already there" in (
        load(db, thrice).stdout
    )
    assert "Added 1 row " in load(db, thrice + "a,q1,0.3,yes,,\n").stdout
    assert len(stored(db)) == 4


def test_a_later_export_resolves_an_open_row_and_an_older_one_does_not_reopen_it(db, load):
    load(db, OPEN)
    assert "updated 1" in load(db, RESOLVED + "a,q2,0.6,,2026-02-01,\n").stdout
    for options in ([], ["--on-match", "replace"]):
        assert "1 already there" in load(db, OPEN, *options).stdout
    assert stored(db) == [(0.3, True, "resolved"), (0.6, None, "open")]
    assert db.value("SELECT count(resolved_at) FROM skill.scored") == 1


def test_the_day_of_resolution_replaces_the_one_that_was_planned(db, load):
    load(db, HEADER + "a,q1,0.3,,2026-01-01,2026-12-31\n")
    load(db, RESOLVED)
    assert db.value("SELECT (resolved_at AT TIME ZONE 'UTC')::date::text FROM skill.scored") == (
        "2026-02-01"
    )


def test_a_second_forecast_at_the_same_time_is_new_if_the_file_has_the_first_too(db, load):
    load(db, RESOLVED)
    load(db, RESOLVED + "a,q1,0.9,yes,2026-01-01,2026-02-01\n")
    assert db.value("SELECT probability FROM skill.scored") == 0.9


@pytest.mark.parametrize(
    ("old", "new", "words", "given"),
    [
        ("yes", "no", 'outcome is "false"', (0.3, False, "resolved")),
        ("0.3", "0.31", 'stored with "0.3"', (0.31, True, "resolved")),
    ],
)
@pytest.mark.parametrize("choice", ["keep", "replace", "add"])
def test_a_contradiction_stops_the_load_until_it_is_settled(
    db, load, old, new, words, given, choice
):
    first = (0.3, True, "resolved")
    load(db, RESOLVED)
    corrected = RESOLVED.replace(old, new)
    message = load(db, corrected + "a,q2,0.5,,,\n", expect=1).stderr
    assert "line 2" in message
    assert words in message
    assert stored(db) == [first]
    for _ in range(2):
        load(db, corrected, "--on-match", choice)
        assert stored(db) == {"keep": [first], "replace": [given], "add": [first, given]}[choice]


@pytest.mark.parametrize(("choice", "count"), [("keep", 3), ("add", 4)])
def test_rows_without_a_question_are_not_taken_for_old_ones_by_chance(db, load, choice, count):
    january, february = BARE + "a,0.7,1\na,0.2,0\n", BARE + "a,0.7,1\na,0.9,1\n"
    load(db, january)
    assert "Added 0 rows" in load(db, january).stdout
    assert "1 of the 2 rows" in load(db, february, expect=1).stderr
    load(db, february, "--on-match", choice)
    assert len(stored(db)) == count


def test_a_dry_run_counts_and_writes_nothing(db, load):
    load(db, OPEN)
    said = load(db, RESOLVED + "b,q1,0.5,yes,,\n", "--dry-run").stdout
    assert "Would add 1 row to public.forecast_resolution and update 1" in said
    assert stored(db) == [(0.3, None, "open")]


def test_a_bad_row_after_the_first_batch_undoes_it(db, load):
    content = HEADER + "a,q,0.5,,,\n" * (BATCH_ROWS + 1) + "a,q,2,,,\n"
    assert f"line {BATCH_ROWS + 3}" in load(db, content, expect=1).stderr
    assert stored(db) == []


def wait_until_blocked(db, loads):
    while db.value("SELECT count(DISTINCT pid) FROM pg_locks WHERE NOT granted") < len(loads):
        assert not any(load.done() for load in loads)
        time.sleep(0.02)


def test_two_loads_at_once_store_the_file_once(db, tmp_path):
    (path := tmp_path / "mine.csv").write_text(RESOLVED)
    with ThreadPoolExecutor() as pool, psycopg.connect(db.url) as blocker:
        blocker.execute("LOCK TABLE forecast_resolution IN SHARE MODE")
        loads = [pool.submit(forecast_skill.load, db.url, path) for _ in range(2)]
        wait_until_blocked(db, loads)
    assert sorted(load.result()[0].added for load in loads) == [0, 1]
    assert len(stored(db)) == 1


def test_what_the_engine_writes_meanwhile_is_not_overwritten(db, load, tmp_path):
    load(db, OPEN)
    (path := tmp_path / "later.csv").write_text(RESOLVED)
    with ThreadPoolExecutor() as pool, psycopg.connect(db.url) as engine:
        engine.execute("UPDATE forecast_resolution SET status = 'annulled'")
        loading = pool.submit(forecast_skill.load, db.url, path)
        wait_until_blocked(db, [loading])
    with pytest.raises(Failure, match="another session"):
        loading.result()
    assert stored(db) == [(0.3, None, "annulled")]

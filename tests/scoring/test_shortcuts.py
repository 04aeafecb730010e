"""Whichever shortcut the rows call for, a pass over them all counts what one without it does."""

import random

import pytest

import forecast_skill
from tests.support.office import COLUMNS, day
from tests.support.records import BAD, GOOD, record

SCORED = "forecaster, question_id, row_serial, round(loss::numeric, 12), time_covered, updates"


def untidy(seed, counts):
    """With tied, missing and infinite times, rows that cannot count, and rows of no question."""
    generator = random.Random(seed)
    made = [None, "-infinity", day(-1), day(0), day(0), day(1), day(2), day(2.5), day(9)]
    return [
        (
            f"source {source}",
            f"q{k}" if k else None,
            generator.choice([None, 1.5, *(generator.random() for _ in range(8))]),
            k % 3 == 0,
            generator.choice(["open", *["resolved"] * 8]),
            generator.choice(made),
            day(generator.choice([5, 5, 6])),
        )
        for source in range(4)
        for k in [0, 0, *range(30)]
        for _ in range(generator.choice(counts))
    ]


def scored(db, forecast, shortcut):
    rows = f"skill._scored('{forecast}', 3, %s::skill._shortcut, FALSE)"
    return db.rows(f"SELECT {SCORED} FROM {rows} ORDER BY row_serial", shortcut)


@pytest.mark.parametrize(
    ("counts", "has_keys"),
    [([1], (False, None)), ([1] * 5 + [3], (True, None)), ([2, 6], (None, True))],
    ids=["no repeats", "few", "many"],
)
def test_a_shortcut_changes_no_row(db, counts, has_keys):
    db.insert(untidy(0, counts))
    kind = "SELECT repeated <> '{}' AS a, finalists <> '{}' FROM skill._find_shortcut('latest')"
    assert db.row(kind) == has_keys
    for forecast in ("latest", "first", "average", "lead"):
        shortcut = db.value("SELECT skill._find_shortcut(%s)::text", forecast)
        sorting_all = scored(db, forecast, "(,)")
        assert len(sorting_all) > 30
        assert scored(db, forecast, shortcut) == sorting_all == scored(db, forecast, None)


def test_what_a_check_learnt_of_repeats_does_not_outlive_it(db):
    db.answer("owl", 0.5, [True, False] * 15)
    forecast_skill.check(db.connection)
    db.execute(
        f"INSERT INTO forecast_resolution ({COLUMNS}) SELECT {COLUMNS} FROM forecast_resolution"
    )
    assert db.leaderboard()["owl"].n == 30


@pytest.mark.parametrize("forecast", ["latest", "average"])
def test_names_stay_apart_in_a_column_that_ignores_case(db, forecast):
    db.policy(forecast=forecast)
    for name, errors in {"owl": GOOD, "OWL": BAD}.items():
        db.answer(name, *record(errors, 30))
    copies = f"SELECT {COLUMNS} FROM forecast_resolution"
    db.execute(f"INSERT INTO forecast_resolution ({COLUMNS}) {copies}")
    db.ignore_case("forecaster", "question_id")
    expected = {"owl": (30, pytest.approx(0.64)), "OWL": (30, pytest.approx(-0.96))}
    for found in (db.check(), db.leaderboard()):
        assert {name: (row.n, row.skill) for name, row in found.items()} == expected


def test_rows_without_a_question_keep_their_own_lives_when_clocks_go_back(db):
    db.policy(forecast="average")
    db.insert(
        (name, None, 0.5, True, "resolved", f"2014-10-25 {made}Z", "2014-10-26 03:00Z")
        for name, made in {"owl": "21:30", "lark": "22:30"}.items()
    )
    db.execute("SET TimeZone = 'Europe/Moscow'; SET DateStyle = 'SQL'")
    assert db.rows("SELECT time_covered FROM skill.scored") == [(1,), (1,)]


def test_a_row_without_its_option_does_not_cut_short_the_life_of_a_choice(db):
    db.policy(forecast="average", min_questions=1)
    db.execute(
        f"INSERT INTO forecast_resolution ({COLUMNS}, option) "
        "SELECT name, 'q', p, option IS DISTINCT FROM 'y', 'resolved', "
        "%s + made * interval '24h', %s + resolved * interval '24h', option FROM (VALUES "
        "('owl', 0.8, 0, 20, 'x'), ('owl', 0.2, 0, 20, 'y'), ('owl', 0.4, 10, 20, 'x'), "
        "('owl', 0.6, 10, 20, 'y'), ('lark', 0.3, 1, 12, NULL)"
        ") AS given (name, p, made, resolved, option)",
        *(day(0), day(0)),
    )
    expected = [("owl", pytest.approx((0.2**2 + 0.6**2) / 2))]
    assert db.rows("SELECT forecaster, loss FROM skill.scored") == expected
    assert db.rows("SELECT forecaster, brier FROM skill.leaderboard_for()") == expected

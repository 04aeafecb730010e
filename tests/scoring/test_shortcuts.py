"""Whichever shortcut the rows call for, a pass over them all counts what one without it does."""

import random

import pytest

import forecast_skill
from tests.support.office import COLUMNS, day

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

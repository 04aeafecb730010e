"""Records that were all asked, or all resolved, on one day."""

import pytest

from tests.support.office import day
from tests.support.records import BAD, GOOD, SLIGHTLY_GOOD, record
from tests.support.shared_data import read_frame


def test_a_contest_that_resolves_on_one_day_has_intervals_and_promotions(db):
    for name, errors in {"good": [0.2, *GOOD], "lucky": SLIGHTLY_GOOD, "bad": [0.8, *BAD]}.items():
        db.insert(
            (name, f"q{k}", said, outcome, "resolved", day(0), day(300))
            for k, (said, outcome) in enumerate(zip(*record(errors, 40), strict=True))
        )
    verdicts = db.check()
    assert {name: row.standing for name, row in verdicts.items()} == {
        "good": "promoted",
        "lucky": "probation",
        "bad": "shadow",
    }
    assert all(row.skill_low < row.skill < row.skill_high for row in verdicts.values())


def test_superforecasters_who_all_answered_on_one_day_have_intervals(db):
    columns = "forecaster question_id point_probability outcome status forecast_at resolved_at"
    rows = read_frame("forecastbench_supers.csv.gz")[columns.split()]
    rows = rows[rows.status == "resolved"].astype({"outcome": bool})
    db.insert(rows.itertuples(index=False))
    ranked = [row for row in db.check().values() if row.standing != "unranked"]
    assert len(ranked) == (rows.forecaster.value_counts() >= 25).sum()
    assert all(row.skill_low < row.skill < row.skill_high for row in ranked)


@pytest.mark.parametrize(
    ("change", "standing"),
    [
        ("forecast_at = '2019-01-01Z'", "shadow"),
        ("resolved_at = '2021-01-01Z'", "shadow"),
        ("event = 'the election'", "shadow"),
        ("forecast_at = NULL", "retired"),
        # A day begins 150 seconds before midnight.
        ("forecast_at = timestamptz '2019-01-01Z' - id % 2 * interval '149 s'", "shadow"),
        ("forecast_at = timestamptz '2019-01-01Z' - id % 2 * interval '151 s'", "retired"),
    ],
)
def test_one_day_or_one_event_retires_nobody(db, change, standing):
    db.answer("bad", *record(BAD, 120))
    db.execute(f"UPDATE forecast_resolution SET {change}")
    assert db.check()["bad"].standing == standing


@pytest.mark.classic
def test_classic_evidence_parts_its_days_at_midnight_exactly(db):
    db.policy(min_questions=1)
    for question, made in {"a": "2020-01-01 23:59Z", "b": "2020-01-02 00:01Z"}.items():
        db.insert([("owl", question, 1, False, "resolved", made, made.replace("2020", "2021"))])
    # Two days, on each of which it loses 1 and the known rate 0.25.
    wealths = [(1 + stake * 0.75) ** 2 for stake in (0.05, 0.1, 0.2, 0.4, 0.8)]
    assert db.check()["owl"].evidence == pytest.approx(sum(wealths) / 5)

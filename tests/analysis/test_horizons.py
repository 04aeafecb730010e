"""Skill by the time that was left until the close."""

from pytest import approx

from tests.support import choices
from tests.support.updates import Update, write

HORIZONS = (
    "SELECT horizon, within_days, n, brier, reference_brier, skill FROM skill.skill_by_horizon"
)


def test_each_forecast_counts_by_the_time_left_when_it_was_made(db):
    """On questions of 400 days, of which one in four comes true."""
    errors = {400: 0.6, 366: 0.5, 93: 0.4, 92: 0.3, 31: 0.2, 7.01: 0.1}
    write(
        db,
        [
            Update("owl", f"q{k}", abs((k == 0) - error), k == 0, 400 - left, 400)
            for k in range(4)
            for left, error in errors.items()
        ],
    )
    in_the_year = ((366 - 93) * 0.25 + 0.16) / (366 - 92)
    briers = {"week": 0.01, "month": 0.04, "quarter": 0.09, "year": in_the_year, "beyond": 0.36}
    assert db.rows(HORIZONS) == [
        (horizon, days, 4, approx(brier), approx(3 / 16), approx(1 - brier * 16 / 3))
        for (horizon, brier), days in zip(briers.items(), [7, 31, 92, 366, None], strict=True)
    ]


def test_an_early_answer_does_not_shorten_the_horizon_and_no_time_gives_none(db):
    write(
        db, [Update("owl", "yes", 0.8, True, 0, 2, 0, 60), Update("owl", "no", 0.2, False, 0, 60)]
    )
    write(db, [Update("owl", "undated", 0.5, True, None, None)])
    assert db.rows(HORIZONS) == [approx(("quarter", 92, 2, 0.04, 0.25, 0.84))]


def test_within_one_horizon_choices_score_as_on_the_leaderboard(db):
    said = {"A": 0.5, "B": 0.3, "C": 0.2}
    choices.write(db, *(choices.Pick("owl", f"q{k}", said, "AABC"[k % 4]) for k in range(28)))
    owl = db.leaderboard()["owl"]
    assert db.rows(HORIZONS) == [approx(("week", 7, 28, owl.brier, owl.reference_brier, owl.skill))]

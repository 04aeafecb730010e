"""A winner that a forecast gives no probability takes that of its catch-all option."""

import math

import pytest
from pytest import approx

from tests.support.choices import Pick, loss, write

CASE = {"owl": 0.03, "hare": 0.17, "fox": 0.48}


def briers(db):
    return dict(db.rows("SELECT forecaster, loss FROM skill.scored"))


def test_an_option_that_was_added_later_was_part_of_other(db):
    db.load_case("option_added_later")
    assert briers(db) == approx(CASE)
    bins = db.rows("SELECT mean_probability, observed_rate FROM skill.calibration('owl')")
    assert bins[-1] == (approx(0.8), 1)


@pytest.mark.parametrize(("option", "setting"), [("OTHER", []), ("Field", ["other=none, field"])])
def test_the_catch_all_has_any_case_and_can_be_named(db, option, setting):
    db.load_case("option_added_later")
    db.execute("UPDATE forecast_resolution SET option = %s WHERE option = 'Other'", option)
    db.run("bind", *setting)
    assert briers(db) == approx(CASE)
    db.run("bind", "other=")
    assert briers(db)["owl"] == approx(0.83)


@pytest.mark.parametrize(("given", "loss"), [(None, 0.04), (0, 0.84)])
def test_a_blank_is_no_probability_and_zero_is_one(db, given, loss):
    write(db, Pick("owl", "q", {"A": 0.2, "B": given, "Other": 0.8}, "B"))
    assert briers(db) == {"owl": approx(loss)}


def test_older_rows_may_say_that_the_catch_all_won(db):
    older = Pick("owl", "q", {"A": 0.2, "Other": 0.8}, "Other")
    newer = Pick("fox", "q", {"A": 0.2, "B": 0.5, "Other": 0.3}, "B")
    write(db, older, newer, newer._replace(question="both", winner={"B", "Other"}))
    assert briers(db) == approx({"owl": 0.04, "fox": 0.19})
    assert db.rows("SELECT DISTINCT question_id, reason FROM skill.excluded") == [
        ("both", "several_winners")
    ]


@pytest.mark.parametrize("reference", ["own", "pooled"])
def test_small_families_with_as_many_options_share_the_rate_of_their_catch_all(db, reference):
    db.policy(reference=reference, min_questions=4)
    asked = [([f"a{k}", f"b{k}", "other"], "other" if k == 0 else f"a{k}") for k in range(4)]
    asked += [(["x", "y", "z"], "x"), (["w", "x", "y", "other"], "x")]
    for k, (options, winner) in enumerate(asked):
        write(db, Pick("owl", f"q{k}", dict.fromkeys(options, 1 / len(options)), winner))

    rates = {"a": 3 / 8, "b": 3 / 8, "other": 1 / 4}
    # The last two give a third to each option but the catch-all.
    naive = (loss(rates, "other") + 3 * loss(rates, "a") + 2 / 3) / 6
    board = db.leaderboard()["owl"]
    assert (board.reference_brier, db.check()["owl"].skill) == approx((naive, board.skill))
    logs = -math.log(1 / 4 * (3 / 8) ** 3 / 3**2) / 6
    assert db.value("SELECT reference_log_loss FROM skill.log_scores") == approx(logs)

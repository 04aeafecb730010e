"""Each row of the standing table, at its edges, and changed by policy alone."""

import pytest

from tests.support.records import BAD, GOOD, SLIGHTLY_BAD, SLIGHTLY_GOOD, record

pytestmark = pytest.mark.classic


@pytest.mark.parametrize(
    ("errors", "n", "standing", "words"),
    [
        (GOOD, 24, "unranked", "24 of the 25 questions"),
        (GOOD, 25, "promoted", "is above zero"),
        (SLIGHTLY_GOOD, 100, "probation", "could still be luck"),
        ([0.5], 200, "probation", "skill 0.000"),
        (BAD, 49, "shadow", "retired if still behind at 100"),
        (BAD, 50, "retired", "by more than luck explains (evidence"),
        (SLIGHTLY_BAD, 99, "shadow", "over 99 questions"),
        (SLIGHTLY_BAD, 100, "retired", "(skill -0.086 over 100 questions), and it has not been"),
    ],
)
def test_standing_at_the_edges(db, errors, n, standing, words):
    db.answer("a", *record(errors, n))
    verdict = db.check()["a"]
    assert verdict.standing == standing
    assert verdict.in_ensemble == (standing in ("probation", "promoted"))
    assert words in verdict.reason


@pytest.mark.parametrize(
    ("errors", "n", "change", "before", "after"),
    [
        (GOOD, 24, {"min_questions": 24}, "unranked", "promoted"),
        (GOOD, 25, {"min_questions": 26}, "promoted", "unranked"),
        (BAD, 49, {"window_size": 49}, "shadow", "retired"),
        (SLIGHTLY_BAD, 60, {"retire_after": 60}, "shadow", "retired"),
        (SLIGHTLY_BAD, 100, {"retire_after": 101}, "retired", "shadow"),
        (SLIGHTLY_GOOD, 400, {"confidence": 0.5}, "probation", "promoted"),
        ([0.51], 26, {"reference": "known"}, "shadow", "promoted"),
    ],
)
def test_policy_alone_changes_a_standing(db, errors, n, change, before, after):
    db.answer("a", *record(errors, n))
    assert db.check()["a"].standing == before
    db.policy(**change)
    assert db.check()["a"].standing == after


def test_a_good_source_that_turns_bad_is_retired_while_its_record_is_positive(db):
    db.answer("a", *record(GOOD, 300))
    assert db.check()["a"].standing == "promoted"

    db.answer("a", *record(BAD, 50))
    verdict = db.check()["a"]
    assert verdict.standing == "retired"
    assert verdict.skill == pytest.approx((300 * 0.64 - 50 * 0.96) / 350)
    assert verdict.window_high == pytest.approx(-0.96)


def test_after_the_window_rule_a_source_must_beat_the_known_rate_to_return(db):
    for name in ("fired", "never_fired"):
        db.answer(name, *record(GOOD, 300))
    db.answer("fired", *record(BAD, 50))
    db.check()

    for name in ("fired", "never_fired"):
        db.answer(name, *record(SLIGHTLY_BAD, 52))
    standing = db.check()
    assert standing["never_fired"].standing == "promoted"
    assert standing["fired"].standing == "retired"
    assert "fell clearly behind the base rate earlier" in standing["fired"].reason

    db.answer("fired", *record(SLIGHTLY_GOOD, 52))
    assert db.check()["fired"].standing == "promoted"


def test_the_window_is_the_last_by_resolution_with_ties_in_c_order(db):
    db.policy(min_questions=2, window_size=2)
    db.forecast("a", "z", 0.5, True, made=0, resolved=9)
    db.forecast("a", "B", 0.1, False, made=3, resolved=5)
    db.forecast("a", "a", 0.7, False, made=1, resolved=5)
    db.forecast("a", "y", 0.0, False, made=3.5, resolved=4)
    assert db.check()["a"].window_skill == pytest.approx(1 - (0.25 + 0.49) / 0.5)


def test_a_source_whose_rows_are_gone_leaves_the_ensemble(db):
    db.answer("a", *record(GOOD, 30))
    db.check()
    db.execute("DELETE FROM forecast_resolution")
    assert db.check()["a"].standing == "unranked"

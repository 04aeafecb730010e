"""The literal rules of docs/retirement.md, case by case, with no database."""

from dataclasses import replace

import pytest

from forecast_skill.judging.decision import decide
from forecast_skill.judging.figures import Estimate, Figures, Rounds
from forecast_skill.judging.verdict import Reason, Verdict
from tests.support.policy import CLASSIC

SURELY_GOOD = Estimate(0.2, 0.1, 0.3, 0.1, 0.3)
GOOD = Estimate(0.05, -0.1, 0.2, -0.1, 0.2)
JUST_NOT_SURELY_GOOD = Estimate(0.1, 0.0, 0.2, 0.0, 0.2)
EVEN = Estimate(0.0, 0.0, 0.0, 0.0, 0.0)
BAD = Estimate(-0.05, -0.2, 0.1, -0.2, 0.1)
JUST_NOT_SURELY_BAD = Estimate(-0.1, -0.2, 0.0, -0.2, 0.0)
SURELY_BAD = Estimate(-0.2, -0.3, -0.1, -0.3, -0.1)

FEW = Rounds(4, 20, "events")

NEW = Verdict()
FIRED = Verdict("retired", Reason("window"), window_fired=True)
FINAL = Verdict("retired", Reason("by hand"), final=True)


def figures(n, record, window=None, **others):
    return Figures(n, record=record, lately=window or Estimate(), **others)


# The figures and the verdict so far; then the standing, window_fired and words of the reason.
CASES = [
    (Figures(), NEW, "unranked", False, "0 of the 25 questions"),
    (figures(24, SURELY_GOOD), NEW, "unranked", False, "24 of the 25"),
    (figures(24, SURELY_BAD, SURELY_BAD), NEW, "unranked", False, "24 of the 25"),
    (figures(200, Estimate()), NEW, "unranked", False, "the base rate is perfect"),
    (figures(25, SURELY_GOOD), NEW, "promoted", False, "its interval is above zero"),
    (figures(25, SURELY_GOOD, too_few_rounds=FEW), NEW, "probation", False, "and it has 4"),
    (figures(25, JUST_NOT_SURELY_GOOD), NEW, "probation", False, "could still be luck"),
    (figures(500, GOOD, BAD), NEW, "probation", False, "skill +0.050 over 500"),
    (figures(500, EVEN, EVEN), NEW, "probation", False, "skill 0.000"),
    (figures(25, SURELY_BAD), NEW, "shadow", False, "retired if still behind at 100"),
    (figures(99, BAD, JUST_NOT_SURELY_BAD), NEW, "shadow", False, "skill -0.050 over 99"),
    (figures(99, Estimate(-0.0002, -1, 1)), NEW, "shadow", False, "skill -0.0002 over"),
    (figures(100, BAD, SURELY_GOOD), NEW, "retired", False, "not been a member for at least 100"),
    (figures(500, SURELY_GOOD, SURELY_BAD), NEW, "retired", True, "(skill -0.200 on those)"),
    (
        figures(100, BAD, SURELY_BAD),
        NEW,
        "retired",
        True,
        "once its last 50 no longer trail and its skill reaches zero",
    ),
    (figures(500, GOOD, BAD), FIRED, "retired", True, "still trails over its last 50"),
    (figures(500, GOOD, GOOD, behind_known=True), FIRED, "retired", True, "still trails over"),
    (figures(500, GOOD, GOOD, behind_known=True), NEW, "probation", False, "could still be luck"),
    (figures(500, GOOD, BAD, behind_known=False), FIRED, "probation", False, "could still be luck"),
    (figures(500, SURELY_GOOD, EVEN), FIRED, "promoted", False, "above zero"),
    (figures(500, BAD, GOOD), FIRED, "retired", False, "not been a member for at least 100"),
]


@pytest.mark.parametrize(("now", "before", "standing", "window_fired", "words"), CASES)
def test_the_first_rule_that_matches_wins(now, before, standing, window_fired, words):
    verdict = decide(now, before, CLASSIC)
    assert (verdict.standing, verdict.window_fired) == (standing, window_fired)
    assert not verdict.final
    assert words in str(verdict.reason)
    assert verdict.is_member == (standing in ("probation", "promoted"))


@pytest.mark.parametrize("now", [Figures(), figures(500, SURELY_GOOD), figures(500, SURELY_BAD)])
def test_no_figures_move_a_final_retirement_or_a_reference(now):
    assert decide(now, FINAL, CLASSIC) == FINAL
    for before in (NEW, FIRED, FINAL):
        verdict = decide(now, before, CLASSIC, is_reference=True)
        assert (verdict.standing, verdict.final) == ("reference", False)


@pytest.mark.parametrize(
    ("changes", "evidence", "final"),
    [
        ({}, None, False),
        ({}, 19.99, False),
        ({}, 20, True),
        ({"confidence": 0.99}, 99, False),
        ({"confidence": 0.99}, 100, True),
        ({"final": "always"}, None, True),
        ({"final": "never"}, 1e9, False),
    ],
)
def test_only_a_retirement_is_final_and_only_as_the_policy_says(changes, evidence, final):
    policy = replace(CLASSIC, **changes)
    for record, window in [(BAD, GOOD), (GOOD, SURELY_BAD)]:
        assert decide(figures(100, record, window, evidence=evidence), NEW, policy).final == final
    assert not decide(figures(99, BAD, evidence=evidence), NEW, policy).final


def test_the_sizes_are_the_policys():
    policy = replace(CLASSIC, min_questions=5, retire_after=7)
    standings = [decide(figures(n, BAD), NEW, policy).standing for n in (4, 5, 6, 7)]
    assert standings == ["unranked", "shadow", "shadow", "retired"]

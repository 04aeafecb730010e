"""The table of docs/retirement.md, case by case, with no database."""

from dataclasses import replace

import pytest

from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Estimate, Figures, InPercent, Inverted, Stuck
from tests.support.policy import DEFAULT_POLICY

ERROR = 0.1
NEW, UNRANKED, PROBATION, PROMOTED, SHADOW, RETIRED = map(
    Verdict, (None, "unranked", "probation", "promoted", "shadow", "retired")
)
FIRED = Verdict("shadow", window_fired=True)
LEFT_AT_400 = Verdict("shadow", member_n=400)


def estimate(errors):
    """Its intervals reach two standard errors to either side, and the nightly ones three."""
    return Estimate(*((errors + reach) * ERROR for reach in (0, -2, 2, -3, 3)), ERROR)


def at(errors, n=80, *, lately=0, **others):
    """Skill over the record, and over the window, in standard errors."""
    window = estimate(lately)
    return Figures(n, record=estimate(errors), lately=window, behind_known=lately < 0, **others)


# The figures and the verdict so far; then the standing and words of the reason.
CASES = [
    (at(-9, 24, evidence=99), NEW, "unranked", "24 of the 25"),
    (at(9, 24, breakdown=InPercent()), NEW, "shadow", "percentages"),
    (at(0), NEW, "probation", "99.5% interval includes zero, out below -0.050"),
    (at(0), UNRANKED, "probation", "skill 0.000 over 80"),
    (at(-0.01), NEW, "shadow", "retired if still negative at 100"),
    (at(-0.01, 100), NEW, "retired", "while that is below +0.050, and can come back"),
    (at(-0.5, 500), PROBATION, "probation", "skill -0.050"),
    (at(-0.51), PROMOTED, "shadow", "skill -0.051"),
    (at(-9, 499), LEFT_AT_400, "shadow", "retired if still negative at 500"),
    (at(-0.01, 500), LEFT_AT_400, "retired", "record rule: skill -0.001"),
    (at(0.49, 500), SHADOW, "shadow", "out while that is below +0.050"),
    (at(0.49), RETIRED, "retired", "retired while that is below +0.050"),
    (at(0.5), SHADOW, "probation", "skill +0.050"),
    (at(0.5), RETIRED, "probation", "skill +0.050"),
    (at(3), PROBATION, "probation", "includes zero"),
    (at(3.01), PROBATION, "promoted", "while its 95% interval is above zero"),
    (at(2.01), PROMOTED, "promoted", "while its 95% interval is above zero"),
    (at(2), PROMOTED, "probation", "includes zero"),
    (at(9, promotion_waits="needs days"), PROMOTED, "probation", "needs days"),
    (at(9, lately=-3), PROMOTED, "promoted", "skill +0.900"),
    (at(9, lately=-3.01), PROMOTED, "shadow", "window rule: skill -0.301 over the last 50"),
    (at(-0.01, lately=-3.01), PROMOTED, "retired", "trail the known base rate, and can come back"),
    (at(9, lately=-0.01), FIRED, "shadow", "it fired earlier"),
    (at(9, lately=0), FIRED, "promoted", "skill +0.900"),
    (at(9, breakdown=Stuck(0.5, 21)), PROMOTED, "shadow", "said 0.5 on its last 21 questions"),
    (at(9, breakdown=Inverted(-0.9)), PROMOTED, "shadow", "correlate -0.90 with the others'"),
    (at(9, breakdown=Inverted(-0.9)), RETIRED, "retired", "inverted"),
    (at(9, evidence=3.99), PROMOTED, "promoted", "skill +0.900"),
    (at(9, evidence=4), PROMOTED, "retired", "while that is 4 or more, and can come back"),
]


@pytest.mark.parametrize(("now", "before", "standing", "words"), CASES)
def test_the_first_rule_that_matches_wins_and_a_second_check_agrees(now, before, standing, words):
    verdict = decide(now, before, DEFAULT_POLICY)
    assert (verdict.standing, verdict.final) == (standing, False)
    assert words in verdict.reason
    assert len(verdict.reason.split()) <= 24
    assert decide(now, verdict, DEFAULT_POLICY) == verdict


def test_the_record_rule_counts_from_the_last_check_that_found_a_member():
    verdict, standings = NEW, []
    for figures in (at(1, 300), at(-1, 350), at(-1, 399), at(-1, 400)):
        verdict = decide(figures, verdict, DEFAULT_POLICY)
        standings.append(verdict.standing)
    assert standings == ["probation", "shadow", "shadow", "retired"]


def test_a_window_that_has_fired_is_remembered_behind_another_cause():
    stuck = decide(at(9, lately=-4, breakdown=Stuck(0.5, 20)), PROMOTED, DEFAULT_POLICY)
    assert decide(at(9, lately=-1), stuck, DEFAULT_POLICY).standing == "shadow"


@pytest.mark.parametrize(
    ("changes", "now", "standing"),
    [
        ({"band": 1}, at(-0.9), "probation"),
        ({"band": 0}, at(-0.1), "shadow"),
        ({"retire_evidence": 8}, at(1, evidence=7), "probation"),
        ({"retire_after": 0}, at(-9, 1000, lately=-9), "shadow"),
        ({"retire_after": 0}, at(-9, evidence=4), "retired"),
        ({"retire_after": 0, "rules": "literal"}, at(-9, evidence=4), "retired"),
    ],
)
def test_the_numbers_are_the_policys(changes, now, standing):
    assert decide(now, PROBATION, replace(DEFAULT_POLICY, **changes)).standing == standing


@pytest.mark.parametrize(
    ("changes", "evidence", "final"),
    [
        ({}, 19.9, False),
        ({}, 20, True),
        ({"confidence": 0.99}, 99, False),
        ({"final": "always"}, 4, True),
        ({"final": "always"}, 3, False),
        ({"final": "never"}, 1e9, False),
    ],
)
def test_a_retirement_is_final_as_the_policy_says(changes, evidence, final):
    verdict = decide(at(-9, evidence=evidence), NEW, replace(DEFAULT_POLICY, **changes))
    assert verdict.final == final == ("source reinstate" in verdict.reason)

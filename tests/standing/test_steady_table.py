"""The steady table of docs/retirement.md, case by case, with no database."""

from dataclasses import replace

import pytest
from scipy import stats

from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Estimate, Figures, Inverted, Stuck
from tests.support.policy import DEFAULT_POLICY

STEADY = replace(DEFAULT_POLICY, rules="steady")
ERROR = 0.1
ENTER, STAY = (stats.t.ppf(level, 19) for level in (0.9975, 0.975))

NEW, UNRANKED, PROBATION, PROMOTED, SHADOW, RETIRED = map(
    Verdict, (None, "unranked", "probation", "promoted", "shadow", "retired")
)
FIRED = Verdict("shadow", window_fired=True)


def at(errors, *, days=20, lately=None, **others):
    """Skill over the record, and over the window, in standard errors."""
    window = Estimate() if lately is None else Estimate(lately * ERROR, error=ERROR)
    record = Estimate(errors * ERROR, error=ERROR, groups=days)
    return Figures(500, record=record, lately=window, behind_known=False, **others)


# The figures and the verdict so far; then the standing and words of the reason.
CASES = [
    (replace(at(-9, evidence=99), n=24), NEW, "unranked", "24 of the 25"),
    (at(0), NEW, "probation", "promoted above +0.317, out below -0.050"),
    (at(0), UNRANKED, "probation", "skill 0.000 over 500"),
    (at(-0.01), NEW, "shadow", "out while that is below +0.050"),
    (at(-0.5), PROBATION, "probation", "skill -0.050"),
    (at(-0.51), PROMOTED, "shadow", "skill -0.051"),
    (at(-9), SHADOW, "shadow", "skill -0.900"),
    (at(0.49), SHADOW, "shadow", "out while that is below +0.050"),
    (at(0.49), RETIRED, "retired", "out while that is below +0.050"),
    (at(0.5), SHADOW, "probation", "skill +0.050"),
    (at(0.5), RETIRED, "probation", "skill +0.050"),
    (at(ENTER - 0.001), PROBATION, "probation", "promoted above +0.317"),
    (at(ENTER + 0.001), PROBATION, "promoted", "while it stays above +0.209"),
    (at(STAY + 0.001), PROMOTED, "promoted", "while it stays above +0.209"),
    (at(STAY - 0.001), PROMOTED, "probation", "promoted above +0.317"),
    (at(9, days=19), PROMOTED, "probation", "needs 20 days of forecasts and of resolutions, and"),
    (at(9, lately=-2.80), PROMOTED, "promoted", "skill +0.900"),
    (at(9, lately=-2.81), PROMOTED, "shadow", "-0.281 against the known base rate over the last"),
    (at(9, lately=-0.01), FIRED, "shadow", "out while that is negative"),
    (at(9, lately=0), FIRED, "promoted", "skill +0.900"),
    (at(9, breakdown=Stuck(0.5, 21)), PROMOTED, "shadow", "said 0.5 on its last 21 questions"),
    (at(9, breakdown=Inverted(-0.9)), PROMOTED, "shadow", "correlate -0.90 with the others'"),
    (at(9, breakdown=Inverted(-0.9)), RETIRED, "retired", "inverted"),
    (at(9, evidence=3.99), PROMOTED, "promoted", "skill +0.900"),
    (at(9, evidence=4), PROMOTED, "retired", "while that is 4 or more, final at 20"),
]


@pytest.mark.parametrize(("now", "before", "standing", "words"), CASES)
def test_the_first_rule_that_matches_wins_and_a_second_check_agrees(now, before, standing, words):
    verdict = decide(now, before, STEADY)
    assert (verdict.standing, verdict.final) == (standing, False)
    assert words in verdict.reason
    assert len(verdict.reason.split()) <= 24
    assert decide(now, verdict, STEADY) == verdict


def test_a_window_that_has_fired_is_remembered_behind_another_cause():
    stuck = decide(at(9, lately=-3, breakdown=Stuck(0.5, 20)), PROMOTED, STEADY)
    assert decide(at(9, lately=-1), stuck, STEADY).standing == "shadow"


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
    verdict = decide(at(-9, evidence=evidence), NEW, replace(STEADY, **changes))
    assert verdict.final == final == ("source reinstate" in verdict.reason)

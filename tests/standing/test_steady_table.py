"""The table of docs/retirement.md, case by case, with no database."""

from dataclasses import replace

import pytest

from forecast_skill.judging.decision import decide
from forecast_skill.judging.figures import Estimate, Figures, InPercent, Inverted, Rounds, Stuck
from forecast_skill.judging.verdict import Verdict
from forecast_skill.terminal.grounds import grounds_table
from tests.support.pages import numbers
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
    (at(0), NEW, "probation", "goes into shadow if its skill falls below -0.050"),
    (at(0), UNRANKED, "probation", "skill 0.000 over 80"),
    (at(-0.01), NEW, "shadow", "retired if still behind at 100"),
    (at(-0.01, 100), NEW, "retired", "can still earn a place, once its skill reaches +0.050"),
    (at(-0.5, 500), PROBATION, "probation", "by so little that it could be luck"),
    (at(-0.51), PROMOTED, "shadow", "skill -0.051"),
    (at(-9, 499), LEFT_AT_400, "shadow", "retired if still behind at 500"),
    (at(-0.01, 500), LEFT_AT_400, "retired", "not been a member for at least 100 of them"),
    (at(0.49, 500), SHADOW, "shadow", "It earns a place once its skill reaches +0.050"),
    (at(0.49), RETIRED, "retired", "needs a larger lead to return"),
    (at(0.5), SHADOW, "probation", "skill +0.050"),
    (at(0.5), RETIRED, "probation", "skill +0.050"),
    (at(3), PROBATION, "probation", "not yet clearly enough"),
    (at(3.01), PROBATION, "promoted", "while its interval is above zero"),
    (at(2.01), PROMOTED, "promoted", "while its interval is above zero"),
    (at(2), PROMOTED, "probation", "could still be luck"),
    (at(9, too_few_rounds=Rounds(4, 20, "events")), PROMOTED, "probation", "needs 20 events"),
    (at(9, lately=-3), PROMOTED, "promoted", "skill +0.900"),
    (at(9, lately=-3.01), PROMOTED, "shadow", "(skill -0.301 on those)"),
    (at(-0.01, lately=-3.01), PROMOTED, "retired", "no longer trail and its skill reaches +0.050"),
    (at(9, lately=-0.01), FIRED, "shadow", "still trails over its last 50"),
    (at(9, lately=0), FIRED, "promoted", "skill +0.900"),
    (
        at(9, breakdown=Stuck(0.5, 21)),
        PROMOTED,
        "shadow",
        "said 0.5 on each of its last 21 questions",
    ),
    (at(9, breakdown=Inverted(-0.9)), PROMOTED, "shadow", "(correlation -0.90)"),
    (at(9, breakdown=Inverted(-0.9)), RETIRED, "retired", "Inverted"),
    (at(-1, evidence=4, breakdown=Stuck(0.9, 20)), PROMOTED, "retired", "Stuck: it said 0.9"),
    (at(9, evidence=3.99), PROMOTED, "promoted", "skill +0.900"),
    (at(9, evidence=4), PROMOTED, "retired", "ahead (skill +0.900 over 80 questions), but"),
]


@pytest.mark.parametrize(("now", "before", "standing", "words"), CASES)
def test_the_first_rule_that_matches_wins_and_a_second_check_agrees(now, before, standing, words):
    verdict = decide(now, before, DEFAULT_POLICY)
    assert (verdict.standing, verdict.final) == (standing, False)
    assert words in str(verdict.reason)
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
    assert verdict.final == final == ("source reinstate" in str(verdict.reason))


@pytest.mark.parametrize("rules", ["steady", "literal"])
@pytest.mark.parametrize("final", ["with_evidence", "always"])
def test_a_reason_has_its_three_parts_and_explain_has_each_of_its_numbers(rules, final):
    policy = replace(DEFAULT_POLICY, rules=rules, final=final, window_size=47, retire_after=93)
    for now, before in [*(case[:2] for case in CASES), (at(1, evidence=25), PROMOTED)]:
        verdict = decide(now, before, policy)
        assert all(verdict.reason) or verdict.standing == "unranked"
        assert len(str(verdict.reason).split()) <= 85
        shown = grounds_table(vars(verdict) | {"grounds": verdict.grounds.known()}, policy)
        assert numbers(str(verdict.reason)) <= numbers(shown), (verdict.reason, shown)

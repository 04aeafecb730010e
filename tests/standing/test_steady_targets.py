"""The study of verdicts in small. Its 400 runs a cell are in docs/retirement.md."""

import pytest

from tests.studies import verdicts
from tests.support.scenarios import SCENARIOS

each_scenario = pytest.mark.parametrize("scenario", SCENARIOS)


def figures(trial, scenario, runs, rules="steady"):
    return list(verdicts.simulate(trial, scenario, rules, runs).values())


@each_scenario
def test_a_slightly_good_source_stays(scenario):
    retired, final, changes, _ = figures(verdicts.slightly_good, scenario, 20)
    assert (retired <= 5, final, changes <= 1.5) == (True, 0, True)


@each_scenario
def test_the_literal_rules_often_retire_it_but_not_for_good(scenario):
    retired, final, changes, _ = figures(verdicts.slightly_good, scenario, 6, "literal")
    assert (retired > 50, final, changes > 1.5) == (True, 0, True)


@each_scenario
def test_a_source_without_skill_is_seldom_promoted(scenario):
    promoted, final = figures(verdicts.unskilled, scenario, 15)
    assert (promoted <= 7, final) == (True, 0)


@each_scenario
def test_a_broken_source_leaves_within_two_days(scenario):
    stuck, inverted, _ = figures(verdicts.breaking, scenario, 5)
    assert (stuck, inverted <= 15) == (20, True)


@each_scenario
def test_sound_sources_are_seldom_called_broken(scenario):
    assert figures(verdicts.sound, scenario, 20)[0] <= 5


@pytest.mark.parametrize(("rules", "most"), [("steady", 250), ("literal", 1000)])
def test_a_clearly_bad_source_goes_final(rules, most):
    assert figures(verdicts.bad, "independent", 11, rules)[0] <= most

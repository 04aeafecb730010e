"""The study of verdicts in small. Its 400 runs a cell are in docs/measured.md."""

import pytest

from tests.studies import verdicts
from tests.support.scenarios import SCENARIOS

each_scenario = pytest.mark.parametrize("scenario", SCENARIOS[:3])


def figures(trial, scenario, runs, preset="default"):
    return list(verdicts.simulate(trial, scenario, preset, runs).values())


@each_scenario
def test_a_slightly_good_source_seldom_moves(scenario):
    _, final, changes, _ = figures(verdicts.slightly_good, scenario, 20)
    assert (final, changes <= 1.5) == (0, True)


@each_scenario
def test_evidence_alone_seldom_retires_it(scenario):
    assert figures(verdicts.by_evidence_alone, scenario, 10)[0] <= 10


@each_scenario
def test_the_classic_rules_often_retire_it_but_not_for_good(scenario):
    retired, final, changes, _ = figures(verdicts.slightly_good, scenario, 6, "classic")
    assert (retired > 50, final, changes > 1.5) == (True, 0, True)


@each_scenario
def test_a_source_without_skill_is_seldom_promoted(scenario):
    promoted, final = figures(verdicts.unskilled, scenario, 15)
    # One of these seeded runs goes final, as 3 of the study's 400 do.
    finals = 1 if scenario == "resolving apart" else 0
    assert (promoted <= 7, round(final * 15 / 100)) == (True, finals)


@each_scenario
def test_a_poor_source_is_retired_at_about_100(scenario):
    assert figures(verdicts.poor, scenario, 21)[0] <= 120


@each_scenario
def test_a_broken_source_leaves_within_two_days(scenario):
    stuck, inverted, _ = figures(verdicts.breaking, scenario, 5)
    assert (stuck, inverted <= 15) == (20, True)


@each_scenario
def test_sound_sources_are_seldom_called_broken(scenario):
    assert figures(verdicts.sound, scenario, 20)[0] <= 5


@pytest.mark.parametrize(("preset", "most"), [("default", 250), ("classic", 1000)])
def test_a_clearly_bad_source_goes_final(preset, most):
    assert figures(verdicts.bad, "independent", 11, preset)[0] <= most

"""The study of verdicts in small. Its 400 runs a cell are in docs/measured.md."""

import numpy as np
import pytest
from scipy import stats

from tests.studies import verdicts
from tests.support.scenarios import SCENARIOS

pytestmark = pytest.mark.slow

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


def test_a_source_without_skill_is_seldom_promoted_and_seldom_retired_for_good():
    def percents(preset, runs):
        return np.transpose([figures(verdicts.unskilled, s, runs, preset) for s in SCENARIOS[:3]])

    promoted, final = percents("default", 30)
    assert max(promoted) <= 7
    # In the study, up to 3 runs of 400 go final. At that rate, one seed in 1,000 exceeds this.
    assert round(sum(final) * 30 / 100) <= stats.binom.ppf(0.999, 3 * 30, 3 / 400)
    # The classic rules, under which luck often promotes, show that so few runs can tell.
    assert round(sum(percents("classic", 10)[0]) * 10 / 100) > stats.binom.ppf(0.999, 3 * 10, 0.05)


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

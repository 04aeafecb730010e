"""Which sources are copies."""

import numpy as np
import pytest

from forecast_skill.ensemble.likeness import Gaps
from forecast_skill.ensemble.panel import Panel

SAID = np.resize([0.3, 0.7], 100)
WOBBLE = np.resize([1, 1, -1, -1], 100)


def groups(*forecasts):
    table = np.transpose(forecasts)
    moment, source = np.nonzero(~np.isnan(table))
    n = len(table)
    panel = Panel(n, moment, source, table[moment, source], 0 * moment, np.zeros(n, np.intp))
    return Gaps.of(panel, len(forecasts), np.ones(n), np.arange(n), 25).groups().tolist()


@pytest.mark.parametrize(
    ("third", "gap"),
    [
        # Two shares of the variance, which is about 0.04, and a tenth of the widest gap.
        pytest.param(SAID, 0.01 * 0.04, id="all alike"),
        pytest.param(1 - SAID, 0.05 * 0.0407, id="one far off"),
        pytest.param(SAID + np.roll(WOBBLE, 1) / 10, 0.1 * 0.0111, id="one a little off"),
    ],
)
def test_how_near_a_copy_is(third, gap):
    near, far = (groups(SAID, SAID + WOBBLE * (gap * side) ** 0.5, third) for side in (0.9, 1.1))
    assert (near[0] == near[1], far[0] == far[1]) == (True, False)


@pytest.mark.parametrize(("shared", "expected"), [(24, [0, 1]), (25, [0, 0])])
def test_a_copy_shares_enough_questions(shared, expected):
    assert groups(SAID, np.where(np.arange(100) < shared, SAID, np.nan)) == expected


def test_the_copies_of_one_bot_are_found_in_a_crowd():
    crowd = np.random.default_rng(0).random((1000, 100))
    crowd[701:750] = crowd[700]
    found = groups(*crowd)
    assert (len(set(found[700:750])), len(set(found))) == (1, 951)

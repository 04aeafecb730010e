"""Each law runs on a few seeds, or on a range of them: FORECAST_SKILL_SEEDS=0:2000."""

import os

import pytest

QUICK, SLOW = range(2), range(2, 12)


def pytest_generate_tests(metafunc):
    seeds = [*QUICK, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW)]
    if chosen := os.environ.get("FORECAST_SKILL_SEEDS"):
        seeds = range(*map(int, chosen.split(":")))
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", seeds)

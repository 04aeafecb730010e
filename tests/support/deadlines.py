"""Questions that ask "within 90 days?": YES on the day that it happens, and NO at the close."""

import numpy as np
from scipy.special import expit, logit

from tests.support.updates import Update

LIFE = 90


def generated(seed, sources, *, questions, a_day, updates):
    """`sources` gives each one's answer to the true chance. With `updates`, every ten days."""
    generator = np.random.default_rng(seed)
    for k in range(questions):
        opened, hazard = k // a_day, -np.log1p(-expit(generator.normal(-1, 1.2))) / LIFE
        wait = generator.exponential(1 / hazard)
        outcome, life = bool(wait < LIFE), min(wait, LIFE)
        for age in np.arange(0, life, 10 if updates else LIFE).tolist():
            chance = -np.expm1(-hazard * (LIFE - age))
            for name, say in sources.items():
                times = opened + age, opened + life, opened, opened + LIFE
                yield Update(name, f"q{k}", float(say(chance)), outcome, *times)


def shifted(by):
    return lambda chance: expit(logit(chance) + by)


def constant(value):
    return lambda _: value

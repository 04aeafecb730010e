"""An agent whose log odds are four times too large, as a CSV file of its forecasts.

python -m tests.support.agent first     its first 90 questions, resolved
python -m tests.support.agent open      the next 200, while they are open
python -m tests.support.agent resolved  the same 200, with their outcomes
"""

import csv
import sys

import numpy as np
from scipy.special import expit

from tests.support.office import day

FIRST, LATER = 90, 200


def rows(part):
    generator = np.random.default_rng(3)
    truth = generator.normal(0, 1.0, FIRST + LATER)
    said, outcomes = expit(4 * truth).clip(0.01, 0.99), generator.random(len(truth)) < expit(truth)
    yield "forecaster", "question", "probability", "forecast_at", "outcome", "resolved_at"
    for k in range(FIRST) if part == "first" else range(FIRST, FIRST + LATER):
        answer = ("", "") if part == "open" else (outcomes[k], day(407 + k))
        yield "agent", f"a{k}", f"{said[k]:.2f}", day(400 + k), *answer


if __name__ == "__main__":
    csv.writer(sys.stdout).writerows(rows(sys.argv[1]))

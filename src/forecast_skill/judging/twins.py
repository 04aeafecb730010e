"""The formulas that a replay needs in Python, since SQL can tell only of today.

The SQL is the definition, and tests/scoring/test_twins.py holds each of these to it.
"""

import numpy as np

from forecast_skill.judging.clock import Times, is_dated
from forecast_skill.judging.figures import Flags, Floats


def brier_loss(probability: float | Floats, outcome: Flags) -> Floats:
    """skill.brier_loss."""
    return np.asarray((probability - outcome) ** 2, np.float64)


def ranked_loss(loss: Floats, gap: Floats, reference: Floats) -> Floats:
    """As in skill._scored, given the loss over the time covered and the share that is not."""
    return loss + gap * reference


def base_rate(*records: Flags) -> float:
    """As in skill._scored: `own` for one source's outcomes, and `pooled` for everyone's."""
    return sum(int(np.count_nonzero(record)) for record in records) / max(sum(map(len, records)), 1)


def known_rates(outcome: Flags, forecast_at: Times, resolved_at: Times) -> Floats:
    """As in skill._scored, for one source's questions in order of resolution."""
    dated = is_dated(resolved_at)
    count = np.searchsorted(resolved_at[dated], forecast_at)
    yes = np.concatenate([[0], np.cumsum(outcome[dated])])[count]
    return np.asarray((yes + 1) / (count + 2), dtype=np.float64)

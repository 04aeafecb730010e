"""The formulas that speed needs in Python as well as in SQL.

The SQL is the definition, and tests/scoring/test_twins.py holds each of these to it.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from forecast_skill.judging.clock import Times, is_dated
from forecast_skill.judging.figures import Floats

Outcomes = NDArray[np.bool_]


@overload
def brier_loss(probability: float, outcome: bool) -> float: ...
@overload
def brier_loss(probability: float | Floats, outcome: Outcomes) -> Floats: ...
def brier_loss(probability: Any, outcome: Any) -> Any:
    """skill.brier_loss."""
    return (probability - outcome) ** 2


def ranked_loss(loss: Floats, gap: Floats | None, reference: Floats) -> Floats:
    """skill._ranked_loss, given the reference's loss on each question."""
    return loss if gap is None else loss + gap * reference


def base_rate(*records: Outcomes) -> float:
    """skill._reference_rate: `own` for one source's outcomes, and `pooled` for everyone's."""
    return sum(int(np.count_nonzero(record)) for record in records) / max(sum(map(len, records)), 1)


def known_rates(outcome: Outcomes, forecast_at: Times, resolved_at: Times) -> Floats:
    """skill._known_rates, for one source's questions in order of resolution, with no sort."""
    dated = is_dated(resolved_at)
    count = np.searchsorted(resolved_at[dated], forecast_at)
    yes = np.concatenate([[0], np.cumsum(outcome[dated])])[count]
    return np.asarray((yes + 1) / (count + 2), dtype=np.float64)


def mix(probabilities: Sequence[float], weights: Sequence[float]) -> float:
    """skill._mix."""
    return fmean(probabilities, weights if any(weights) else None)

"""Intervals for skill where losses move together, in blocks, days or events."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from forecast_skill.db.policy import Policy
from forecast_skill.judging.clock import DAY, SECOND, Times
from forecast_skill.judging.figures import Estimate, Floats, Indexes, skill_of, snapped

#: For each row, the number of its group. They run from 0, and none is skipped.
Grouping = NDArray[np.intp]

# Many rows are stamped at midnight, give or take. So a day begins 150 seconds before that.
BEFORE_MIDNIGHT = 150 * SECOND


def day_of(times: Times | int) -> Times:
    return np.asarray(times // DAY + (times % DAY >= DAY - BEFORE_MIDNIGHT), np.int64)


def by_day(times: Times) -> Grouping:
    """UTC days. Rows without a time share one."""
    days = day_of(times)
    # They are nearly in order, which this sort profits from and that of np.unique does not.
    order = days.argsort(kind="stable")
    days, groups = days[order], np.zeros(len(days), np.intp)
    groups[order[1:]] = (days[1:] != days[:-1]).cumsum()
    return groups


def by_event(events: Indexes) -> Grouping | None:
    """In the order in which they end. Event 0 is none. None unless some rows share one."""
    if not events.any():
        return None
    rows = np.arange(len(events))
    last = np.zeros(events.max() + 1, np.intp)
    np.maximum.at(last, events, rows)
    ends = np.where(events, last[events], rows)
    return None if (ends == rows).all() else ((ends == rows).cumsum() - 1)[ends]


def block_estimate(loss: Floats, reference: Floats, blocks: Grouping, policy: Policy) -> Estimate:
    """Student's t on the blocks. A single one gives no interval.

    A lucky record understates its own error. So the nightly test takes the error that it would have
    with no skill, where that is larger.
    """
    skill, freedom = skill_of(loss, reference), int(blocks.max())
    if skill is None or not freedom:
        return Estimate(skill)
    residual = loss - (1 - skill) * reference
    error = snapped(spread(residual, [blocks]) / reference.sum())
    unskilled = spread(loss - reference, [blocks]) / reference.sum() if policy.is_steady else 0
    tests = (policy.confidence, error), (policy.nightly_confidence, max(error, unskilled))
    low, high, nightly_low, nightly_high = (
        snapped(skill + side * t_bound(confidence, freedom) * size)
        for confidence, size in tests
        for side in (-1, 1)
    )
    return Estimate(skill, low, high, nightly_low, nightly_high, error)


def widened(
    estimate: Estimate, loss: Floats, reference: Floats, groupings: Sequence[Grouping]
) -> Estimate:
    """A bootstrap takes questions as independent. This allows for those that move together."""
    # A single event is a single result, however many questions it has.
    if estimate.skill is None or not all(grouping.any() for grouping in groupings):
        return Estimate(estimate.skill)
    residual = loss - (1 - estimate.skill) * reference
    alone = _error_of_sum(residual - residual.mean())
    together = max(alone, spread(residual, groupings))
    error = snapped(together / reference.sum())
    return replace(estimate, error=error).stretched(together / alone if error else 1)


def studentised(estimate: Estimate, groups: int, policy: Policy) -> Estimate:
    """Wider by Student's t over the normal, since its error rests on so few groups."""
    if groups < 2:
        return estimate
    usual, nightly = (
        estimate.stretched(t_bound(level, groups - 1) / NormalDist().inv_cdf((1 + level) / 2))
        for level in (policy.confidence, policy.nightly_confidence)
    )
    return replace(nightly, low=usual.low, high=usual.high)


def spread(values: Floats, groupings: Sequence[Grouping]) -> float:
    """The largest standard error of their sum that any of the groupings gives."""
    centred = values - values.mean()
    by_group = (np.bincount(grouping, centred).astype(np.float64) for grouping in groupings)
    return max(map(_error_of_sum, by_group), default=0)


def margin_of_mean(
    sums: Floats, weights: Floats, due_at: Times, events: Indexes, confidence: float
) -> float | None:
    """Half the interval of sums.sum() / weights.sum(), with the error of skill._spread.

    Questions of one day or event move together. A single result has no margin.
    """
    days, together = by_day(due_at), by_event(events)
    groupings = [np.arange(len(sums)), *[days] * bool(days.any())]
    groupings += [] if together is None else [together]
    effective = weights.sum() ** 2 / (weights @ weights) * (1 + 1e-12)
    if (freedom := min(int(effective) - 1, *(int(each.max()) for each in groupings))) < 1:
        return None
    error = spread(sums - weights * sums.sum() / weights.sum(), groupings) / weights.sum()
    return float(t_bound(confidence, freedom) * error)


def _error_of_sum(centred: Floats) -> float:
    count = len(centred)
    return math.sqrt(centred @ centred * count / (count - 1)) if count > 1 else 0.0


@cache
def t_bound(confidence: float, freedom: int) -> float:
    """The t within which that share of Student's distribution lies."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))

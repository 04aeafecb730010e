"""Intervals for skill where losses move together, in blocks or days: Student's t on those."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from forecast_skill.judging.clock import DAY, Times
from forecast_skill.judging.figures import Estimate, Floats, skill_of, snapped

#: For each row, the number of its group. They run from 0, and none is skipped.
Grouping = NDArray[np.intp]


def by_day(times: Times) -> Grouping:
    """UTC days. Rows without a time share one."""
    days = times // DAY
    # They are nearly in order, which this sort profits from and that of np.unique does not.
    order = days.argsort(kind="stable")
    days, groups = days[order], np.zeros(len(days), np.intp)
    groups[order[1:]] = (days[1:] != days[:-1]).cumsum()
    return groups


def block_estimate(
    loss: Floats, reference: Floats, starts: NDArray[np.intp], confidence: float
) -> Estimate:
    """The blocks begin at those indexes. A single block gives no interval."""
    skill, blocks = skill_of(loss, reference), len(starts)
    if skill is None or blocks < 2:
        return Estimate(skill)
    error = _error_of_sum(np.add.reduceat(loss - (1 - skill) * reference, starts))
    return _with_interval(skill, error / reference.sum(), blocks, confidence)


def steady_estimate(
    loss: Floats, reference: Floats, groupings: Sequence[Grouping], confidence: float
) -> Estimate:
    """On the fewest groups, and the largest error that any grouping gives."""
    skill = skill_of(loss, reference)
    if skill is None:
        return Estimate()
    error = spread(loss - (1 - skill) * reference, groupings) / reference.sum()
    groups = min((int(grouping.max()) + 1 for grouping in groupings), default=len(loss))
    return _with_interval(skill, error, groups, confidence)


def trailing(loss: Floats, reference: Floats, groupings: Sequence[Grouping]) -> Estimate:
    """Skill, with the error of the difference in loss alone, which tests it against zero."""
    skill = skill_of(loss, reference)
    if skill is None:
        return Estimate()
    return Estimate(skill, error=float(spread(loss - reference, groupings) / reference.sum()))


def spread(values: Floats, groupings: Sequence[Grouping]) -> float:
    """The standard error of their sum: taken one by one, or in groups, whichever is largest."""
    centred = values - values.mean()
    by_group = (np.bincount(grouping, centred).astype(np.float64) for grouping in groupings)
    return max(map(_error_of_sum, [centred, *by_group]))


def _error_of_sum(centred: Floats) -> float:
    count = len(centred)
    return math.sqrt(centred @ centred * count / (count - 1)) if count > 1 else 0.0


def _with_interval(skill: float, error: float, groups: int, confidence: float) -> Estimate:
    error = snapped(error)
    if groups < 2:
        return Estimate(skill, error=error, groups=groups)
    margin = t_bound(confidence, groups - 1) * error
    return Estimate(skill, snapped(skill - margin), snapped(skill + margin), error, groups)


@cache
def t_bound(confidence: float, freedom: int) -> float:
    """The t within which that share of Student's distribution lies."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))

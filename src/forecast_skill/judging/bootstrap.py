"""The percentile bootstrap of skill, and the closed form that stands in for it on long records.

Each question is resampled with its own loss and its reference's loss, so the base rate stays fixed.
Refitting it in every resample would let the reference win by hindsight each time, and retire a
constant 0.31 on a true rate of 0.30.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.judging.figures import Estimate, Floats, skill_of, snapped

_LONGEST_IN_FULL = 400
# What is left then has a skewness of about 1 / sqrt(128) at most.
_LARGEST_OF_A_LONG_RECORD = 128
_CELLS_IN_A_CHUNK = 500_000
_CELLS_WORTH_KEEPING = 5_000_000  # 40 MB
# Skewness moves a percentile by 12% of the interval's width per unit, so this allows under 2%.
_MOST_SKEWNESS = 0.15


class Losses(NamedTuple):
    """A record's on each question, and its reference's."""

    loss: Floats
    reference: Floats
    #: Whether it has enough of each outcome for the closed form.
    is_varied: bool = False


def bootstrap(loss: Floats, reference: Floats, policy: Policy) -> Estimate:
    return bootstraps([Losses(loss, reference)], policy)[0]


def bootstraps(records: Sequence[Losses], policy: Policy) -> list[Estimate]:
    """Records of one length share their draws, and one product. All long ones have one length."""
    estimates = []
    by_length: dict[int | None, list[int]] = defaultdict(list)
    for index, (loss, reference, is_varied) in enumerate(records):
        closed = closed_form(loss, reference, policy) if is_varied else None
        estimates.append(closed or Estimate(skill_of(loss, reference)))
        if not closed and estimates[index].skill is not None:
            by_length[len(loss) if len(loss) <= _LONGEST_IN_FULL else None].append(index)

    step = max(1, _CELLS_IN_A_CHUNK // 2 // policy.resamples)
    for length, indexes in by_length.items():
        for some in (indexes[first : first + step] for first in range(0, len(indexes), step)):
            pairs = [records[index][:2] for index in some]
            rows = np.array(pairs if length else [_condensed(*pair) for pair in pairs])
            for index, *bounds in zip(some, *_bounds(rows, length, policy), strict=True):
                estimates[index] = Estimate(estimates[index].skill, *map(snapped, bounds))
    return estimates


def closed_form(loss: Floats, reference: Floats, policy: Policy) -> Estimate | None:
    """Fieller's interval for a ratio of means, or None where a few losses dominate the rest."""
    skill = skill_of(loss, reference)
    if skill is None:
        return None
    n, mean_reference = len(loss), reference.mean()
    residual = loss - loss.mean() / mean_reference * reference
    squares = residual * residual
    variance = squares.mean()
    if variance < 1e-24:
        return Estimate(skill, skill, skill, skill, skill)
    if abs((squares * residual).mean()) > _MOST_SKEWNESS * variance**1.5 * math.sqrt(n):
        return None

    # A bound is skill + shift, where mean(residual + shift * reference) is z standard errors off 0.
    bounds: list[float] = []
    spread, covariance = reference.var(), (residual * reference).mean()
    for confidence in (policy.confidence, policy.nightly_confidence):
        z_squared = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / n
        a, b = mean_reference**2 - z_squared * spread, z_squared * covariance
        if a <= 0:
            return None
        root = math.sqrt(b * b + a * z_squared * variance)
        bounds += skill + (b - root) / a, skill + (b + root) / a
    return Estimate(skill, *map(snapped, bounds))


def _condensed(loss: Floats, reference: Floats) -> Floats:
    """A long record's largest rows, and three that stand for the many which are nearly alike.

    Those many add up to a normal pair in every resample: their sum, and two of spread.
    """
    residual = loss - loss.sum() / reference.sum() * reference
    size = sum(part**2 / max(part @ part, 1e-300) for part in (residual, reference))
    largest = np.argpartition(size, -_LARGEST_OF_A_LONG_RECORD)[-_LARGEST_OF_A_LONG_RECORD:]
    both = np.array([loss, reference])
    kept = both[:, np.sort(largest)]
    both[:, largest] = 0
    spread = np.transpose(np.linalg.qr(both.T, mode="r"))
    return np.column_stack([kept, both.sum(axis=1), spread])


def _bounds(rows: Floats, length: int | None, policy: Policy) -> list[list[float]]:
    """As in Estimate. The axes of `rows` are record, loss or reference, and question."""
    sums, done = np.empty((2 * len(rows), policy.resamples)), 0
    for chunk in _weights(length, policy):
        np.matmul(rows.reshape(len(sums), -1), chunk.T, out=sums[:, done : done + len(chunk)])
        done += len(chunk)
    losses, references = sums[0::2], sums[1::2]
    skills = references - losses
    # A random walk can be perfect on every row of a resample.
    skills /= np.maximum(references, 1e-12 * abs(rows[:, 1]).sum(axis=1)[:, None], out=references)
    skills.sort()
    tails = [(1 - level) / 2 for level in (policy.confidence, policy.nightly_confidence)]
    shares = [share for tail in tails for share in (tail, 1 - tail)]
    return [np.minimum(_quantile(skills, share), 1).tolist() for share in shares]


def _quantile(ordered: Floats, share: float) -> Floats:
    """Of each sorted row, as np.quantile, which takes several times as long."""
    place = share * (ordered.shape[1] - 1)
    below = min(int(place), ordered.shape[1] - 2)
    low, high = ordered[:, below], ordered[:, below + 1]
    return np.asarray(low + (place - below) * (high - low))


def _weights(length: int | None, policy: Policy) -> Iterable[Floats]:
    """How often each resample (row) draws each question (column), given the seed and the length."""
    cells = (length or _LARGEST_OF_A_LONG_RECORD) * policy.resamples
    draw = _kept if cells <= _CELLS_WORTH_KEEPING else _drawn
    return draw(length, policy.resamples, policy.seed)


# A replay asks each night for those of the windows, of long records and of the day's lengths.
@lru_cache(maxsize=4)
def _kept(length: int | None, resamples: int, seed: int) -> list[Floats]:
    return list(_drawn(length, resamples, seed))


def _drawn(length: int | None, resamples: int, seed: int) -> Iterator[Floats]:
    generator, n = np.random.default_rng([seed, length or 0]), length or _LARGEST_OF_A_LONG_RECORD
    step = max(1, _CELLS_IN_A_CHUNK // n)
    for done in range(0, resamples, step):
        rows = min(step, resamples - done)
        if length:
            cells = generator.integers(n, size=(rows, n))
            cells += n * np.arange(rows)[:, None]
            yield np.bincount(cells.ravel(), minlength=cells.size).reshape(rows, n).astype(float)
        else:
            # However long the record, a question is drawn about as often as Poisson's law says.
            counts, spread = generator.poisson(size=(rows, n)), generator.normal(size=(rows, 2))
            yield np.column_stack([counts, np.ones(rows), spread])

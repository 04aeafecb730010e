"""A model's record on one series, and its figures.

Forecasts whose spans overlap share their errors, so each figure thins them out or blocks them.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from forecast_skill.db.policy import Policy
from forecast_skill.judging.blocks import block_estimate
from forecast_skill.judging.bootstrap import bootstrap
from forecast_skill.judging.clock import MINUTE, Times
from forecast_skill.judging.evidence import e_value, in_usual_losses, steady_e_value
from forecast_skill.judging.figures import Estimate, Figures, Floats, Indexes, Rounds, snapped

#: One forecast as skill._series_records packs it.
ROW = np.dtype(
    [
        ("forecast_at", ">i8"),
        ("target_at", ">i8"),
        ("loss", ">f8"),
        ("naive_loss", ">f8"),
        ("horizon", ">i4"),
        ("resolved", "?"),
        ("faultless", "?"),
        ("fresh", "?"),
    ]
)

_BLOCKS_FOR_PROMOTION = 5


@dataclass(frozen=True)
class Series:
    """Rows of ROW, by origin and horizon."""

    rows: NDArray[Any]

    @classmethod
    def of(cls, rows: NDArray[Any]) -> Self:
        """From rows in any order. An origin's may have been stamped one by one."""
        rows = rows[np.lexsort((rows["horizon"], rows["forecast_at"]))]
        made = rows["forecast_at"].astype(np.int64)
        gaps, step = np.diff(made), (rows["target_at"] - made) // rows["horizon"].clip(1)
        is_apart = gaps > _slack(step[1:])
        if (is_apart == (gaps > 0)).all():
            return cls(rows)
        is_first = np.append(True, is_apart)
        origin = is_first.cumsum() - 1
        # Where a horizon comes twice, the model really did forecast again.
        pairs, counts = np.unique(origin << 32 | rows["horizon"], return_counts=True)
        is_one = ~np.isin(origin, pairs[counts > 1] >> 32)
        rows["forecast_at"][is_one] = made[is_first][origin[is_one]]
        return cls(rows[np.lexsort((rows["horizon"], rows["forecast_at"]))])

    def __len__(self) -> int:
        return len(self.rows)

    def fresh(self) -> Self:
        return type(self)(self.rows[self.rows["fresh"]])

    def first(self, n: int) -> Self:
        origins = np.unique(self._of_resolved_origins()["forecast_at"])[:n]
        return type(self)(self.rows[np.isin(self.rows["forecast_at"], origins)])

    def resolution_times(self) -> Times:
        return np.asarray(self.rows["target_at"][self.rows["resolved"]], dtype=np.int64)

    def before(self, time: int) -> Self:
        """The record as it was just before that time."""
        rows = self.rows[self.rows["forecast_at"] < time]
        rows["resolved"] &= rows["target_at"] < time
        return type(self)(rows)

    def figures(self, policy: Policy) -> Figures:
        """Skill is of all scored rows, as on the boards. An origin counts once none is open."""
        rows = self._of_resolved_origins()
        if not len(rows):
            return Figures()
        made, firsts = np.unique(rows["forecast_at"].astype(np.int64), return_index=True)
        resolved = np.maximum.reduceat(rows["target_at"], firsts)

        loss, naive = (np.add.reduceat(each, firsts) for each in _losses(rows))
        apart = _non_overlapping(made, resolved)
        rounds, repeats = in_usual_losses(loss[apart], naive[apart])
        scored = self.rows[self.rows["resolved"] & self.rows["faultless"]]
        blocks = _blocks(scored["forecast_at"], scored["target_at"])
        window = _of_errors(bootstrap(*_losses(_window(scored, policy)), policy), policy)
        needed = policy.promotion_days if policy.is_steady else _BLOCKS_FOR_PROMOTION
        sizes = np.bincount(_blocks(made, resolved))
        whole = len(sizes) - int(len(sizes) > 1 and sizes[-1] < sizes[-2])
        rounds_so_far = Rounds(whole, needed, "blocks as long as its longest horizon")
        return Figures(
            n=len(made),
            # As a share, which stays as it is when later actuals move the series' scale.
            loss=float(loss.sum() / (loss.sum() + naive.sum() or 1)),
            record=_of_errors(block_estimate(*_losses(scored), blocks, policy), policy),
            window=window,
            lately=window,
            evidence=(steady_e_value if policy.is_steady else e_value)(rounds, repeats=repeats),
            too_few_rounds=rounds_so_far if whole < needed else None,
        )

    def _of_resolved_origins(self) -> NDArray[Any]:
        origins = self.rows["forecast_at"]
        waiting = np.isin(origins, origins[~self.rows["resolved"]])
        return np.asarray(self.rows[self.rows["faultless"] & ~waiting])


def _losses(rows: NDArray[Any]) -> tuple[Floats, Floats]:
    """The model's, and the random walk's."""
    return rows["loss"].astype(np.float64), rows["naive_loss"].astype(np.float64)


def _window(scored: NDArray[Any], policy: Policy) -> NDArray[Any]:
    """At the shortest horizon that is still forecast and fills one, so no stray row ends it."""
    if len(scored) >= policy.window_size:
        lately = scored["forecast_at"] >= np.unique(scored["forecast_at"])[-policy.window_size :][0]
        for horizon in np.unique(scored["horizon"][lately]):
            rows = scored[scored["horizon"] == horizon]
            apart = _non_overlapping(rows["forecast_at"], rows["target_at"])
            if len(apart) >= policy.window_size:
                return np.asarray(rows[apart[-policy.window_size :]])
    return scored[:0]


def _non_overlapping(starts: Times, ends: Times) -> Indexes:
    """From the oldest on, each span that starts once the last chosen one has ended.

    Choosing from the oldest keeps earlier choices as they are when new spans arrive.
    """
    following = np.searchsorted(starts, ends - _slack(ends - starts)).tolist()
    chosen, index = [], 0
    while index < len(following):
        chosen.append(index)
        index = following[index]
    return np.array(chosen, dtype=np.intp)


def _slack(step: Times | int) -> Times:
    """skill._slack."""
    return np.asarray(np.minimum(step // 4, 5 * MINUTE), np.int64)


def _blocks(origins: Times, targets: Times) -> Indexes:
    """skill._block and _block_length, numbered from 0."""
    longest = int((targets - origins).max())
    length = longest if longest < MINUTE else (longest + MINUTE // 2) // MINUTE * MINUTE
    starts = (origins - origins[0] + _slack(length)) // length
    return np.asarray((np.diff(starts, prepend=0) > 0).cumsum(), np.intp)


def _of_errors(of_losses: Estimate, policy: Policy) -> Estimate:
    """A skill is at most 1. Under rmse the losses are squares, and it is of their roots."""
    if of_losses.skill is None:
        return of_losses
    power = 1 / policy.power_of_loss
    figures = attrgetter("skill", "low", "high", "nightly_low", "nightly_high")(of_losses)
    skill, low, high, nightly_low, nightly_high = (
        None if figure is None else snapped(1 - max(1 - figure, 0) ** power) for figure in figures
    )
    slope = power * max(1 - of_losses.skill, 1e-300) ** (power - 1)
    return Estimate(skill, low, high, nightly_low, nightly_high, of_losses.error * slope)

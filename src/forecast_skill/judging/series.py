"""A model's record on one series, and its figures.

Forecasts whose spans overlap share their errors, so each figure thins them out or blocks them.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from forecast_skill.db.policy import Policy
from forecast_skill.judging.blocks import block_estimate
from forecast_skill.judging.bootstrap import bootstrap
from forecast_skill.judging.clock import Times
from forecast_skill.judging.evidence import e_value, steady_e_value
from forecast_skill.judging.figures import Figures, Floats

#: One forecast as skill._series_records packs it.
ROW = np.dtype(
    [
        ("forecast_at", ">i8"),
        ("target_at", ">i8"),
        ("error", ">f8"),
        ("naive_error", ">f8"),
        ("excess", ">f8"),  # |error| - |naive error|, in the series' unit.
        ("departure", ">f8"),  # |predicted - last_observed|, which bounds the excess.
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

    unit: ClassVar[str] = "resolved origins"
    rows: NDArray[Any]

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
        rows = self._of_resolved_origins()
        if not len(rows):
            return Figures()
        made, firsts = np.unique(rows["forecast_at"].astype(np.int64), return_index=True)
        resolved = np.maximum.reduceat(rows["target_at"], firsts)

        def by_origin(column: str) -> Floats:
            return np.asarray(np.add.reduceat(rows[column], firsts), dtype=np.float64)

        blocks = _block_starts(made, int((resolved - made).max()))
        error, naive = by_origin("error"), by_origin("naive_error")
        excess, departure = by_origin("excess"), by_origin("departure")
        shares = np.divide(excess, departure, out=np.zeros(len(made)), where=departure > 0)
        rounds = shares[_non_overlapping(made, resolved)].clip(-1, 1)
        window = bootstrap(*self._window(policy), policy)
        by_block = np.repeat(np.arange(len(blocks)), np.diff(blocks, append=len(made)))
        needed = policy.promotion_days if policy.is_steady else _BLOCKS_FOR_PROMOTION
        waits = f"promotion needs {needed} blocks as long as the longest horizon"
        return Figures(
            n=len(made),
            loss=float(rows["error"].sum()),
            record=block_estimate(error, naive, by_block, policy),
            window=window,
            lately=window,
            evidence=(steady_e_value if policy.is_steady else e_value)(rounds),
            promotion_waits=f"{waits}, and has {len(blocks)}" if len(blocks) < needed else None,
        )

    def _of_resolved_origins(self) -> NDArray[Any]:
        origins = self.rows["forecast_at"]
        waiting = np.isin(origins, origins[~self.rows["resolved"]])
        return np.asarray(self.rows[self.rows["faultless"] & ~waiting])

    def _window(self, policy: Policy) -> tuple[Floats, Floats]:
        """Its errors and the random walk's, or none of either.

        At the shortest horizon that is still forecast and fills one, so no stray row ends it.
        """
        scored = self.rows[self.rows["resolved"] & self.rows["faultless"]]
        lately = scored["forecast_at"] >= np.unique(scored["forecast_at"])[-policy.window_size :][0]
        for horizon in np.unique(scored["horizon"][lately]):
            rows = scored[scored["horizon"] == horizon]
            apart = _non_overlapping(rows["forecast_at"], rows["target_at"])
            last = rows[apart[-policy.window_size :]]
            if len(last) == policy.window_size:
                return last["error"].astype(float), last["naive_error"].astype(float)
        return np.empty(0), np.empty(0)


def _non_overlapping(starts: Times, ends: Times) -> NDArray[np.intp]:
    """From the oldest on, each span that starts once the last chosen one has ended.

    Choosing from the oldest keeps earlier choices as they are when new spans arrive.
    """
    following = np.searchsorted(starts, ends).tolist()
    chosen, index = [], 0
    while index < len(following):
        chosen.append(index)
        index = following[index]
    return np.array(chosen, dtype=np.intp)


def _block_starts(origins: Times, length: int) -> NDArray[np.intp]:
    """A last block with fewer origins than the one before joins that one."""
    starts = _non_overlapping(origins, origins + length)
    sizes = np.diff(starts, append=len(origins))
    return starts[:-1] if len(sizes) > 1 and sizes[-1] < sizes[-2] else starts

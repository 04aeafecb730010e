"""How alike the sources' forecasts are. No outcome comes into it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array

from forecast_skill.ensemble.trial import Trial
from forecast_skill.judging.figures import Flags, Floats

_LIKENESS_OF_A_COPY = 0.9
# Where most sources are copies, so is the median pair, and likeness alone would find none.
_SHARE_OF_THE_VARIANCE = 0.05
# Among many who each answer a few, some pairs agree by chance on the little that they share.
_SHARE_OF_A_COPYS_QUESTIONS = 0.75


@dataclass(frozen=True)
class Gaps:
    #: The mean squared difference of each two seats; infinite if they share too few questions.
    between: Floats
    #: Whether the column's seat answered enough of the row's questions to be its original.
    covers: Flags
    #: That of the median pair or, if those two are exact copies, the mean of all pairs.
    usual: float
    #: Of all the forecasts.
    variance: float

    @classmethod
    def of(cls, trial: Trial, fewest: int) -> Self:
        lives, examples = trial.lives, trial.examples
        panel = examples.panel.of_members(np.full(len(lives.names), 2), lives.seats)
        cells, root = (panel.moment, lives.seats[panel.source]), np.sqrt(examples.part)
        shape = panel.moments, lives.seats[-1] + 1
        stood, said, squares = (
            coo_array((root[panel.moment] * panel.probability**power, cells), shape).tocsr()
            for power in range(3)
        )
        shared, own = (stood.T @ stood).toarray(), (squares.T @ stood).toarray()
        sums = own + own.T - 2 * (said.T @ said).toarray()
        answered = trial.answered(lives.whole)
        both = (answered.T @ answered).toarray()
        covers = both >= _SHARE_OF_A_COPYS_QUESTIONS * both.diagonal()[:, None]
        enough = (shared > 0) & (both >= fewest)
        np.fill_diagonal(enough, False)
        between = np.divide(sums, shared, out=np.full(sums.shape, np.inf), where=enough)
        between = between.round(12).clip(min=0)
        known = between[enough]
        usual = float(np.median(known) or known.mean() or 1) if len(known) else 1
        return cls(between, covers, usual, float(panel.probability.var()))

    def nearest(self, seat: int) -> tuple[int, float] | tuple[None, None]:
        """The seat that is most like it, and their likeness."""
        other = int(self.between[seat].argmin())
        gap = float(self.between[seat, other])
        return (other, 1 - gap / self.usual) if np.isfinite(gap) else (None, None)

    def originals(self, order: list[int]) -> dict[int, int]:
        """For each seat that says nearly what one before it in the order does, the first such."""
        near = max((1 - _LIKENESS_OF_A_COPY) * self.usual, _SHARE_OF_THE_VARIANCE * self.variance)
        is_copy = self.covers & (self.between <= near)
        copies: dict[int, int] = {}
        for place, seat in enumerate(order):
            alike = (s for s in order[:place] if s not in copies and is_copy[seat, s])
            if (original := next(alike, None)) is not None:
                copies[seat] = original
        return copies

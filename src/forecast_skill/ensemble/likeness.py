"""How alike the sources' forecasts are, and which are copies. No outcome comes into it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecast_skill.ensemble.panel import Panel
from forecast_skill.judging.figures import Flags, Floats, Indexes

# A copy is within a tenth of the widest gap in the office, since even among sources that are all
# close, some know more. But that bound is kept within these shares of the forecasts' variance.
_SHARE_OF_THE_WIDEST_GAP = 0.1
_SHARES_OF_THE_VARIANCE = np.array([0.01, 0.05])
# Among many who each answer a few, some pairs agree by chance on the little that they share.
_SHARE_OF_A_COPYS_QUESTIONS = 0.75
# All pairs of a crowd would be too many. Copies that are numerous enough to sway it have one of
# their own among so many, spread evenly.
_MOST_ORIGINALS = 100
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Gaps:
    """Its tables have a row for each source, and a column for each that could be an original."""

    #: The source of each column.
    candidates: Indexes
    #: The mean squared difference of each two; infinite if they share too few questions.
    between: Floats
    #: Whether the row's source says nearly what the column's does, on most of its own questions.
    is_copy: Flags
    #: That of the median pair or, if those two are exact copies, the mean of all pairs.
    usual: float
    #: How many each source answered.
    questions: Floats

    @classmethod
    def of(cls, panel: Panel, sources: int, part: Floats, question: Indexes, fewest: int) -> Self:
        """For each moment, `part` is what it weighs, and `question` the number of its question."""
        # A check that keeps its fit need not wait for SciPy to load.
        from scipy.sparse import coo_array, csr_array

        (present,) = np.nonzero(np.bincount(panel.source))
        candidates = present[:: len(present) // (_MOST_ORIGINALS + 1) + 1]
        root, cells = np.sqrt(part)[panel.moment], (panel.moment, panel.source)
        stood, said, squares = (
            coo_array((root * panel.probability**power, cells), (panel.moments, sources)).tocsr()
            for power in range(3)
        )
        cells, shape = (
            (question[panel.moment], panel.source),
            (question.max(initial=0) + 1, sources),
        )
        answered = coo_array((np.ones(len(root)), cells), shape).tocsr().sign()

        def crossed(left: csr_array, right: csr_array) -> Floats:
            total, right = np.zeros((sources, len(candidates))), right[:, candidates]
            for first in range(0, left.shape[0], _ROWS_AT_ONCE):
                rows = slice(first, first + _ROWS_AT_ONCE)
                total += left[rows].T @ right[rows].toarray()
            return total

        shared, both, own = crossed(stood, stood), crossed(answered, answered), answered.sum(axis=0)
        sums = crossed(squares, stood) + crossed(stood, squares) - 2 * crossed(said, said)
        enough = (shared > 0) & (both >= fewest) & (np.arange(sources)[:, None] != candidates)
        between = np.divide(sums, shared, out=np.full(sums.shape, np.inf), where=enough)
        between = between.round(12).clip(min=0)

        usual, near = 1.0, 0.0
        if len(known := between[enough]):
            usual = float(np.median(known) or known.mean())
            limits = _SHARES_OF_THE_VARIANCE * panel.probability.var()
            near = float(np.clip(_SHARE_OF_THE_WIDEST_GAP * known.max(), *limits))
        covers = both >= _SHARE_OF_A_COPYS_QUESTIONS * own[:, None]
        return cls(candidates, between, covers & (between <= near), usual or 1, own)

    def nearest(self, source: int) -> tuple[int, float] | tuple[None, None]:
        """The source that is most like it, and their likeness."""
        column = int(self.between[source].argmin())
        gap, other = float(self.between[source, column]), int(self.candidates[column])
        return (other, 1 - gap / self.usual) if np.isfinite(gap) else (None, None)

    def copies_one_of(self, source: int, others: Flags) -> bool:
        return bool(self.is_copy[source, others[self.candidates]].any())

    def originals(self, place: Indexes) -> Indexes:
        """For each source, the first in that order which it copies, or else itself."""
        itself = np.arange(len(place))
        original = itself.copy()
        for column in np.argsort(place[self.candidates]):
            if original[source := self.candidates[column]] == source:
                is_free = (original == itself) & (place > place[source])
                original[is_free & self.is_copy[:, column]] = source
        return original

    def groups(self) -> Indexes:
        """The originals, where those with the most copies, and then the most active, come first."""
        copies = np.full(len(self.questions), -1)
        copies[self.candidates] = self.is_copy.sum(axis=0)
        return self.originals(np.argsort(np.lexsort((-self.questions, -copies))))

"""Points in the lives of questions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecast_skill.judging.figures import Flags, Floats, Indexes


@dataclass(frozen=True)
class Moments:
    """In order of question and then of time."""

    question: Indexes
    time: Floats

    @classmethod
    def distinct(cls, question: Indexes, time: Floats) -> Self:
        order = np.lexsort((time, question))
        question, time = question[order], time[order]
        is_new = (np.diff(question, prepend=-1) != 0) | (np.diff(time, prepend=np.nan) != 0)
        return cls(question[is_new], time[is_new])

    def __len__(self) -> int:
        return len(self.question)

    def __getitem__(self, which: slice | Flags) -> Self:
        return type(self)(self.question[which], self.time[which])

    def first_from(self, question: Indexes, time: Floats) -> Indexes:
        """For each of those points, the index of the first moment that is not before it."""
        ticks = np.unique(self.time)

        def place(question: Indexes, time: Floats) -> Indexes:
            return question * (len(ticks) + 1) + np.searchsorted(ticks, time)

        return np.searchsorted(place(self.question, self.time), place(question, time))

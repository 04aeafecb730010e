"""The forecasts that stood at some moments."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from forecast_skill.judging.figures import Flags, Floats, Indexes


class Priority(IntEnum):
    """As in skill._priorities: of those who have answered, the highest is heard."""

    UNHEARD = 0
    REFERENCE = 1
    NEWCOMER = 2
    MEMBER = 3


@dataclass(frozen=True)
class Panel:
    """A row for each forecast at each moment, in order of moment and then of source."""

    moments: int
    moment: Indexes
    source: Indexes
    probability: Floats
    #: In days.
    age: Floats
    #: For each moment, as in Lives.
    options: Indexes

    def within(self, moments: slice) -> "Panel":
        """Those moments, numbered from 0."""
        start, stop, _ = moments.indices(self.moments)
        part = self._rows(slice(*np.searchsorted(self.moment, [start, stop])))
        return replace(
            part, moments=stop - start, moment=part.moment - start, options=self.options[moments]
        )

    def heard(self, priorities: Indexes, seats: Indexes) -> "Panel":
        """At each moment, those of the highest priority, and of one seat's versions the newest."""
        priority, highest = priorities[self.source], np.full(self.moments, Priority.REFERENCE.value)
        np.maximum.at(highest, self.moment, priority)
        (rows,) = np.nonzero(priority == highest[self.moment])
        key = self.moment[rows] * len(seats) + seats[self.source[rows]]
        return self._rows(rows[np.diff(key, prepend=-1) > 0])

    def where(self, rows: Flags) -> "Panel":
        return self._rows(np.flatnonzero(rows))

    def total(self, values: Floats | Flags | None = None) -> Floats:
        """For each moment, their sum, or with none the number of rows."""
        return sum_by(self.moment, values, self.moments)

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / np.maximum(self.total(), 1)

    def mixed(self, weights: Floats) -> Floats:
        """skill._mix at each moment, given each source's weight."""
        weight = weights[self.source]
        weighted, total = self.total(weight * self.probability), self.total(weight)
        return np.divide(weighted, total, out=self.mean(self.probability), where=total > 0)

    def _rows(self, rows: slice | Indexes) -> "Panel":
        columns = self.moment[rows], self.source[rows], self.probability[rows], self.age[rows]
        return Panel(self.moments, *columns, self.options)


def sum_by(group: Indexes, values: Floats | Flags | None, groups: int) -> Floats:
    return np.asarray(np.bincount(group, values, groups), np.float64)

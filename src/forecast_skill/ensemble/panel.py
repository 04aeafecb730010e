"""The forecasts that stood at some moments, and the pool of them."""

from dataclasses import dataclass, replace

import numpy as np

from forecast_skill.judging.figures import Flags, Floats, Indexes

_CLIP_OF_ALL_OPTIONS = 0.02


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

    def of_members(self, voices: Indexes, seats: Indexes) -> "Panel":
        """At each moment, the highest of Lives.voices, and of one seat's versions the newest."""
        voice = voices[self.source]
        (rows,) = np.nonzero(voice > (self.total(voice > 1) > 0)[self.moment])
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

    def log_odds(self) -> Floats:
        """skill._log_odds."""
        least = (_CLIP_OF_ALL_OPTIONS / self.options.clip(min=2))[self.moment]
        clipped = np.clip(self.probability, least, 1 - least)
        return np.log(clipped / (1 - clipped))

    def _rows(self, rows: slice | Indexes) -> "Panel":
        columns = self.moment[rows], self.source[rows], self.probability[rows], self.age[rows]
        return Panel(self.moments, *columns, self.options)


@dataclass(frozen=True)
class Pool:
    """skill.ensemble_fit, with a log weight for each source."""

    log_weights: Floats
    sharpness: float = 1.0
    bias: float = 0.0
    decay: float = 1 / 30

    def probability(self, panel: Panel) -> Floats:
        """skill._mixes at each moment. A question's options have still to be rescaled."""
        mean = panel.total(self.shares(panel) * panel.log_odds())
        return chance(self.bias * (panel.options == 0) + self.sharpness * mean)

    def shares(self, panel: Panel) -> Floats:
        """Each row's part in its moment."""
        trust = self.log_weights[panel.source] - self.decay * panel.age
        most = np.full(panel.moments, -np.inf)
        np.maximum.at(most, panel.moment, trust)
        share: Floats = np.exp(trust - most[panel.moment])
        return share / panel.total(share)[panel.moment]


def sum_by(group: Indexes, values: Floats | Flags | None, groups: int) -> Floats:
    return np.asarray(np.bincount(group, values, groups), np.float64)


def chance(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)), np.float64)

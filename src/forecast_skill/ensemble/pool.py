"""The learned pool of log odds: the twin of skill._mixes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecast_skill.ensemble.panel import Panel, sum_by
from forecast_skill.judging.figures import Floats, Indexes

_CLIP_OF_ALL_OPTIONS = 0.02
_LEAST_CHANCE = 1e-6


class Voices:
    """A panel in which the copies that have answered at a moment are one voice.

    `groups` has a number for each source, which its copies share. None exceeds the last source's.
    """

    def __init__(self, panel: Panel, groups: Indexes) -> None:
        self.panel, self.group = panel, groups[panel.source]
        #: For each row, the number of its voice; and for each voice, its moment.
        self._voice, self._moment = np.arange(len(panel.moment)), panel.moment
        if len(np.unique(groups)) < len(groups):
            keys, self._voice = np.unique(
                panel.moment * len(groups) + self.group, return_inverse=True
            )
            self._moment = keys // len(groups)
        #: What each row is of its voice.
        self.part: Floats = 1 / self._by_voice(None)[self._voice]
        #: How many there are at each moment.
        self.count = np.bincount(self._moment, minlength=panel.moments)

    def mean(self, values: Floats) -> Floats:
        """At each moment, with every voice counted once."""
        return self.panel.total(self.part * values) / np.maximum(self.count, 1)

    def effective(self, shares: Floats) -> Floats:
        """At each moment, Kish's number of them. With none it is 1."""
        squares = sum_by(self._moment, self._by_voice(shares) ** 2, self.panel.moments)
        return 1 / np.where(squares > 0, squares, 1)

    @cached_property
    def log_odds(self) -> Floats:
        """Of each row, clipped so that one certain member cannot overrule the rest."""
        panel = self.panel
        clip, median = _CLIP_OF_ALL_OPTIONS / panel.options.clip(min=2), self._medians()
        bounds = np.minimum(clip, median)[panel.moment], np.maximum(1 - clip, median)[panel.moment]
        said = panel.probability.clip(*bounds).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
        return np.asarray(np.log(said / (1 - said)))

    def _medians(self) -> Floats:
        """Where no forecast is near 0 or 1 the median is not needed, and the mean stands in."""
        panel, medians = self.panel, self.mean(self.panel.probability)
        is_near = panel.total(abs(panel.probability - 0.5) > 0.5 - _CLIP_OF_ALL_OPTIONS / 2) > 0
        (voices,) = np.nonzero(is_near[self._moment])
        said = self._by_voice(self.part * panel.probability)[voices]
        said, count = said[np.lexsort((said, self._moment[voices]))], self.count[is_near]
        first = np.cumsum(count) - count
        middle = (said[first + (count - 1) // 2] + said[first + count // 2]) / 2
        medians[is_near] = np.where((middle > 0) & (middle < 1 - 1e-15), middle, medians[is_near])
        return medians

    def _by_voice(self, values: Floats | None) -> Floats:
        return sum_by(self._voice, values, len(self._moment))


@dataclass(frozen=True)
class Pool:
    """skill.ensemble_fit, with a log weight and a group of copies for each source."""

    log_weights: Floats
    groups: Indexes
    sharpness: float = 1.0
    bias: float = 0.0
    decay: float = 1 / 30
    lone_sharpness: float = 1.0
    usual_voices: float = 1.0

    def probability(self, panel: Panel) -> Floats:
        """At each moment. A question's options have still to be rescaled."""
        voices = Voices(panel, self.groups)
        shares = self.shares(voices)
        turnout = self.turnout(voices.effective(shares), self.mean_weight(panel, shares))
        said = self.sharpened(panel.total(shares * voices.log_odds), turnout, panel.options)
        return chance(said).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)

    def shares(self, voices: Voices) -> Floats:
        """Each row's part in its moment."""
        panel = voices.panel
        trust = self.log_weights[panel.source] - self.decay * panel.age
        most = np.full(panel.moments, -np.inf)
        np.maximum.at(most, panel.moment, trust)
        share: Floats = voices.part * np.exp(trust - most[panel.moment])
        return share / panel.total(share)[panel.moment]

    def mean_weight(self, panel: Panel, shares: Floats) -> Floats:
        """At each moment, the mean weight of those who make the figure. The usual one is 1."""
        return panel.total(shares * np.exp(self.log_weights)[panel.source])

    def turnout(self, voices: Floats, mean_weight: Floats) -> Floats:
        """From 0 for a member that answers alone, to 1 for as many and as weighty as is usual."""
        of_the_usual = (voices - 1) / max(self.usual_voices - 1, 1e-6)
        return np.asarray(np.minimum(of_the_usual, mean_weight).clip(0, 1))

    def sharpened(self, mean: Floats, turnout: Floats, options: Indexes) -> Floats:
        """The log odds of skill._pooled."""
        in_full = self.bias * (options == 0) + self.sharpness * mean
        return np.asarray((1 - turnout) * self.lone_sharpness * mean + turnout * in_full)


def chance(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)), np.float64)

"""Fitting the pool: the least log loss on past questions, near a prior that needs no data."""

import time
from dataclasses import dataclass
from typing import Self

import numpy as np

from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Panel, Pool, chance, sum_by
from forecast_skill.errors import Failure
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.twins import brier_loss

_TENTHS = np.array([1, 3, 5, 7, 9])
_QUESTIONS_OF_MEMORY = 500
# Of the priors: the standard deviations of ln sharpness, bias and ln decay; a log weight's is 1.
_SPREADS = (0.2, 0.1, 1.5)
_QUESTIONS_OF_DOUBT = 25
_LARGEST_LEAD = 20
_MOST_STEPS = 1000
# A line search can fail by rounding alone, once the slope is all but flat.
_FLAT = 1e-3

#: A check, like a replay, keeps a fit until the record has grown by this much.
GROWTH_FOR_A_REFIT = 0.02
NO_EXAMPLE = (
    "no member's forecast stood at 10, 30, 50, 70 or 90% of the time from the first of them to the "
    "close; see to withdrawn_at and closes_at"
)


@dataclass(frozen=True)
class Examples:
    """Each question at five moments, from the first forecast that is heard to its close.

    Moments with the same forecasts are one.
    """

    lives: Lives
    panel: Panel
    moments: Moments
    #: The part of its question that each stands for.
    part: Floats

    @classmethod
    def of(cls, lives: Lives, is_heard: Flags) -> Self:
        begins = np.minimum(lives.begins(is_heard), lives.closes)
        times = begins[:, None] + (lives.closes - begins)[:, None] * _TENTHS / 10
        timeless = lives.is_timeless[:, None]
        times = np.where(timeless, lives.ends[:, None], times)
        lapses = lives.ends + lives.tail(is_heard) * (lives.closes - lives.opens)
        question, which = np.nonzero(timeless | (times < lapses[:, None]))
        moments, forecasts = Moments(question, times[question, which]), lives.forecasts
        # Ageing together changes no share, so only a forecast that comes or goes makes a new one.
        is_new = np.diff(question, prepend=-1) != 0
        for edge in (forecasts.stands_from, forecasts.stands_until):
            changed = moments.first_from(forecasts.question, edge)
            is_new[changed[changed < len(moments)]] = True
        alike = np.diff(np.flatnonzero(is_new), append=len(moments))
        part = lives.part[question[is_new]] * alike / len(_TENTHS)
        return cls(lives, forecasts.at(moments[is_new], lives.options), moments[is_new], part)

    def due_before(self, time: float) -> int:
        """How many there are of the questions that fell due before then."""
        return int(np.searchsorted(self.moments.question, np.searchsorted(self.lives.due, time)))

    def objective(
        self, voices: Indexes, before: float = np.inf, *, impartial: bool = False
    ) -> "Objective":
        """On the forecasts of those sources, and the questions that fell due before that time.

        If `impartial`, the prior has equal weights, whatever each source's own Brier.
        """
        lives, known = self.lives, self.due_before(before)
        panel = self.panel.within(slice(known)).of_members(voices, lives.seats)
        question, is_answered = self.moments.question[:known], panel.total() > 0

        _, once = np.unique(lives.whole[question[is_answered]], return_index=True)
        resolutions = lives.due[question[is_answered][once]]
        since = len(resolutions) - np.searchsorted(resolutions, lives.due[question], "right")
        weight = is_answered * self.part[:known] / np.sqrt(1 + since / _QUESTIONS_OF_MEMORY)
        return Objective(
            panel, lives.outcome[question], weight, len(voices), len(resolutions), impartial
        )


class Objective:
    """The penalised log loss and its gradient, at a point in standard deviations of the priors."""

    def __init__(
        self,
        panel: Panel,
        outcome: Flags,
        weight: Floats,
        sources: int,
        questions: int,
        impartial: bool,
    ) -> None:
        self.questions = questions
        self._panel, self._outcome, self._weight, self._sources = panel, outcome, weight, sources
        self._prior = Pool(np.zeros(sources) if impartial else self._leads())
        self._log_odds, self._has_bias = panel.log_odds(), panel.options == 0

    @property
    def start(self) -> Floats:
        """Equal weights. From the prior, a source that it all but silences may never be heard."""
        return np.concatenate([np.zeros(len(_SPREADS)), -self._prior.log_weights])

    def pool(self, point: Floats) -> Pool:
        sharpness, bias, decay = point[: len(_SPREADS)] * _SPREADS
        return Pool(
            self._prior.log_weights + point[len(_SPREADS) :],
            float(self._prior.sharpness * np.exp(sharpness)),
            float(self._prior.bias + bias),
            float(self._prior.decay * np.exp(decay)),
        )

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        pool, panel = self.pool(point), self._panel
        share = pool.shares(panel)
        mean = panel.total(share * self._log_odds)
        said = pool.bias * self._has_bias + pool.sharpness * mean
        loss = self._weight @ (np.logaddexp(0, said) - self._outcome * said)

        error = self._weight * (chance(said) - self._outcome)
        by_trust = (self._log_odds - mean[panel.moment]) * share
        by_trust *= (pool.sharpness * error)[panel.moment]
        by_decay = -pool.decay * (by_trust @ panel.age)
        slopes = pool.sharpness * error @ mean, error @ self._has_bias, by_decay
        gradient = np.concatenate([np.multiply(slopes, _SPREADS), self._by_source(by_trust)])
        return float(loss + point @ point / 2), gradient + point

    def _leads(self) -> Floats:
        """Half of each source's z-score for a lower Brier loss than those who answered with it."""
        panel = self._panel
        loss = brier_loss(panel.probability, self._outcome[panel.moment])
        gain, weight = panel.mean(loss)[panel.moment] - loss, self._weight[panel.moment]
        # Where all agree, the gains are rounding errors, and must stay as small.
        variance = max(np.average(gain**2, weights=weight) if len(gain) else 0, 1e-18)
        count = self._by_source(weight) + _QUESTIONS_OF_DOUBT
        z = self._by_source(weight * gain) / np.sqrt(variance * count)
        return np.asarray(np.clip(z / 2, -_LARGEST_LEAD, _LARGEST_LEAD), np.float64)

    def _by_source(self, values: Floats) -> Floats:
        return sum_by(self._panel.source, values, self._sources)


def time_left(deadline: float) -> float:
    """In seconds, by time.monotonic. It fails if there is none."""
    if (left := deadline - time.monotonic()) <= 0:
        raise Failure("it needs a longer --timeout")
    return left


def fit(objective: Objective, deadline: float = np.inf) -> Pool:
    if not objective.questions:
        return objective.pool(objective.start)
    from scipy.optimize import minimize

    result = minimize(
        objective,
        objective.start,
        method="L-BFGS-B",
        jac=True,
        callback=lambda _: time_left(deadline),
        options={"maxiter": _MOST_STEPS, "ftol": 1e-12},
    )
    if not (result.success or np.abs(result.jac).max() < _FLAT):
        raise Failure(f"it did not converge in {result.nit} steps")
    return objective.pool(result.x)

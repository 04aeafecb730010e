"""Fitting the pool: the least log loss on past questions, near a prior that needs no data."""

import time
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecast_skill.ensemble.likeness import Gaps
from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Panel, sum_by
from forecast_skill.ensemble.pool import Pool, Voices, chance
from forecast_skill.errors import Failure
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.twins import brier_loss

_TENTHS = np.array([1, 3, 5, 7, 9])
_QUESTIONS_OF_MEMORY = 500
# The standard deviations of the priors, and the bounds, of: ln lone_sharpness, what more voices add
# to that logarithm, the bias, and ln decay. A log weight has 1, and no bounds.
_SPREADS = (0.2, 0.2, 0.1, 1.5)
_BOUNDS = [(None, 0), (0, None), (None, None), (None, None)]
_QUESTIONS_OF_DOUBT = 25
_LARGEST_LEAD = 20
_MOST_STEPS = 1000
_MOST_ROUNDS = 4
_STEADY_TURNOUT = 0.02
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

    def gaps(self, panel: Panel, sources: int, fewest: int) -> Gaps:
        """How alike the sources are in a panel, which must begin at the first example."""
        known = slice(panel.moments)
        whole = self.lives.whole[self.moments.question[known]]
        return Gaps.of(panel, sources, self.part[known], whole, fewest)

    def heard(self, priorities: Indexes, before: float = np.inf) -> Panel:
        """The forecasts of those sources, on the questions that fell due before that time."""
        return self.panel.within(slice(self.due_before(before))).heard(priorities, self.lives.seats)

    def as_a_check_fits(
        self, priorities: Indexes, fewest: int, before: float = np.inf
    ) -> "Objective":
        """Two sources can be copies once they share the `fewest` questions."""
        panel = self.heard(priorities, before)
        return self.objective(panel, self.gaps(panel, len(priorities), fewest).groups())

    def objective(self, panel: Panel, groups: Indexes, *, impartial: bool = False) -> "Objective":
        """If `impartial`, the prior has equal weights, whatever each source's own Brier."""
        lives, known = self.lives, panel.moments
        question, is_answered = self.moments.question[:known], panel.total() > 0

        _, once = np.unique(lives.whole[question[is_answered]], return_index=True)
        resolutions = lives.due[question[is_answered][once]]
        since = len(resolutions) - np.searchsorted(resolutions, lives.due[question], "right")
        weight = is_answered * self.part[:known] / np.sqrt(1 + since / _QUESTIONS_OF_MEMORY)
        return Objective(
            panel, lives.outcome[question], weight, groups, len(resolutions), impartial
        )


class Objective:
    """The penalised log loss and its gradient, at a point in standard deviations of the priors.

    It holds each example's turnout still, until `count_voices` works that out anew.
    """

    def __init__(
        self,
        panel: Panel,
        outcome: Flags,
        weight: Floats,
        groups: Indexes,
        questions: int,
        impartial: bool,
    ) -> None:
        self.questions = questions
        self._panel, self._outcome, self._weight, self._groups = panel, outcome, weight, groups
        self._voices, self._copies = Voices(panel, groups), np.bincount(groups)[groups]
        self._prior = Pool(np.zeros(len(groups)) if impartial else self._leads(), groups)
        #: Equal weights. From the prior, a source that it all but silences may never be heard.
        self.start = np.r_[[0] * len(_SPREADS), -self._prior.log_weights / np.sqrt(self._copies)]
        self._turnout = np.zeros(panel.moments)
        self.count_voices(self.start)

    def pool(self, point: Floats) -> Pool:
        alone, together, bias, decay = (point[: len(_SPREADS)] * _SPREADS).tolist()
        return replace(
            self._prior,
            log_weights=self._prior.log_weights + self._as_groups(point[len(_SPREADS) :]),
            lone_sharpness=float(np.exp(alone)),
            sharpness=float(np.exp(alone + together)),
            bias=bias,
            decay=float(self._prior.decay * np.exp(decay)),
        )

    def count_voices(self, point: Floats) -> float:
        """Sets the turnout by the weights at that point, and returns its mean change."""
        pool, in_company = self.pool(point), self._weight * (self._voices.count > 1)
        if not in_company.any():
            return 0
        shares = pool.shares(self._voices)
        voices, weight = self._voices.effective(shares), pool.mean_weight(self._panel, shares)
        usual_voices, usual_weight = (np.average(v, weights=in_company) for v in (voices, weight))
        # Scaling all weights alike changes no share.
        scaled = self._prior.log_weights - np.log(usual_weight)
        self._prior = replace(
            self._prior, log_weights=scaled, usual_voices=max(float(usual_voices), 1)
        )
        before, self._turnout = self._turnout, self._prior.turnout(voices, weight / usual_weight)
        return float(np.average(abs(self._turnout - before), weights=in_company))

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        pool, panel, turnout = self.pool(point), self._panel, self._turnout
        share, log_odds = pool.shares(self._voices), self._voices.log_odds
        mean = panel.total(share * log_odds)
        said = pool.sharpened(mean, turnout, panel.options)
        loss = self._weight @ (np.logaddexp(0, said) - self._outcome * said)

        error = self._weight * (chance(said) - self._outcome)
        together = error * turnout * pool.sharpness
        by_mean = error * (1 - turnout) * pool.lone_sharpness + together
        by_trust = (log_odds - mean[panel.moment]) * share * by_mean[panel.moment]
        by_bias = error @ (turnout * (panel.options == 0))
        slopes = by_mean @ mean, together @ mean, by_bias, -pool.decay * (by_trust @ panel.age)
        by_weight = self._as_groups(sum_by(panel.source, by_trust, len(self._groups)))
        gradient = np.concatenate([np.multiply(slopes, _SPREADS), by_weight])
        return float(loss + point @ point / 2), gradient + point

    def _as_groups(self, values: Floats) -> Floats:
        """Stretches the mean of each group of copies, so that it has the spread of one source."""
        mean = sum_by(self._groups, values, 0)[self._groups] / self._copies
        return np.asarray(values + (np.sqrt(self._copies) - 1) * mean)

    def _leads(self) -> Floats:
        """Half of each voice's z-score for a lower Brier loss than those who answered with it."""
        panel, voices = self._panel, self._voices
        loss = brier_loss(panel.probability, self._outcome[panel.moment])
        gain = voices.mean(loss)[panel.moment] - loss
        weight = self._weight[panel.moment] * voices.part
        count, total, squares = (
            sum_by(voices.group, weight * gain**power, len(self._groups)) for power in range(3)
        )
        # Where all agree, the gains are rounding errors, and must stay as small.
        usual = max(squares.sum() / (count.sum() or 1), 1e-18)
        # The gains of one that differs from the rest vary more. The usual variance would overstate
        # how surely it is worse.
        variance = np.maximum(usual, squares / np.where(count > 0, count, 1))
        z = total / np.sqrt(variance * (count + _QUESTIONS_OF_DOUBT))
        return np.asarray(np.clip(z / 2, -_LARGEST_LEAD, _LARGEST_LEAD)[self._groups], np.float64)


def time_left(deadline: float) -> float:
    """In seconds, by time.monotonic. It fails if there is none."""
    if (left := deadline - time.monotonic()) <= 0:
        raise Failure("it needs a longer --timeout")
    return left


def fit(objective: Objective, deadline: float = np.inf) -> Pool:
    """The weights decide how many voices an example has, so the two are worked out in turns."""
    point = objective.start
    for _ in range(_MOST_ROUNDS if objective.questions else 0):
        point = _minimum(objective, point, deadline)
        if objective.count_voices(point) < _STEADY_TURNOUT:
            break
    return objective.pool(point)


def _minimum(objective: Objective, start: Floats, deadline: float) -> Floats:
    from scipy.optimize import minimize

    result = minimize(
        objective,
        start,
        method="L-BFGS-B",
        jac=True,
        bounds=_BOUNDS + [(None, None)] * (len(start) - len(_BOUNDS)),
        callback=lambda _: time_left(deadline),
        options={"maxiter": _MOST_STEPS, "ftol": 1e-12},
    )
    # At a bound, the slope need not be flat.
    is_free = [at not in bounds for at, bounds in zip(result.x, _BOUNDS, strict=False)]
    slopes = np.r_[result.jac[: len(_BOUNDS)][is_free], result.jac[len(_BOUNDS) :]]
    if not (result.success or np.abs(slopes).max() < _FLAT):
        raise Failure(f"it did not converge in {result.nit} steps")
    return np.asarray(result.x)

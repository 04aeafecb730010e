"""The ensembles as they stood from moment to moment, and what they lost in the time that counts."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.lives import Forecasts, Lives, Moments, moments_of
from forecast_skill.ensemble.panel import Flags, Indexes, Panel, sum_by
from forecast_skill.history.ensembles import Scoreboard
from forecast_skill.history.weights import Weights
from forecast_skill.judging.choices import base_rate_losses
from forecast_skill.judging.clock import DAY
from forecast_skill.judging.figures import Floats
from forecast_skill.judging.twins import base_rate, brier_loss, ranked_loss

# About 100 MB while they are mixed.
_MOST_ROWS_AT_ONCE = 1_000_000


class Tally:
    def __init__(self, lives: Lives, policy: Policy) -> None:
        self._lives, self._options, self._part = lives, lives.options, lives.part
        self._fewest = policy.min_questions
        # Otherwise the scoreboard mixes the last forecasts itself, which needs no times.
        self._only_learned = not policy.goes_by_time
        start, self._stop, self._length = _time_that_counts(lives, policy)
        question = lives.forecasts.question
        self._forecasts = lives.forecasts.during(start[question], self._stop[question])
        self._now = -np.inf
        # For each ensemble and question: the share of the time covered, and the loss in it.
        self._covered: dict[str, Floats] = defaultdict(lambda: np.zeros(len(lives.outcome)))
        self._loss: dict[str, Floats] = defaultdict(lambda: np.zeros(len(lives.outcome)))

    def run_until(self, time: float, weights: Weights) -> None:
        """Lets time pass under those weights."""
        forecasts, self._now = self._forecasts.during(self._now, time), time
        moments = self._changes(forecasts)
        question = moments.real.astype(np.intp)
        until = np.minimum(self._stop[question], time)
        (followed,) = np.nonzero(np.diff(question) == 0)
        until[followed] = moments.imag[followed + 1]
        share = (until - moments.imag) / self._length[question]

        step = _MOST_ROWS_AT_ONCE // (len(self._lives.names) + 1) + 1
        figures: dict[str, Floats] = defaultdict(lambda: np.zeros(len(moments)))
        for part in (slice(first, first + step) for first in range(0, len(moments), step)):
            for name, panel, said in self._ensembles(forecasts, moments[part], weights):
                figures[name][part] = np.where(panel.total() > 0, said, np.nan)
        if "learned" in figures:
            self._rescale(figures["learned"], moments)
        for name, said in figures.items():
            (stood,) = np.nonzero(~np.isnan(said))
            loss = brier_loss(said[stood], self._lives.outcome[question[stood]])
            np.add.at(self._covered[name], question[stood], share[stood])
            np.add.at(self._loss[name], question[stood], share[stood] * loss)

    def score(self, scoreboard: Scoreboard, since: float, until: float) -> None:
        """Enters the questions that resolved in that period."""
        lives = self._lives
        asked = np.isin(np.arange(len(lives.outcome)), self._forecasts.question)
        asked &= (since <= lives.resolves) & (lives.resolves < until)
        counts = asked & (self._covered["learned" if self._only_learned else "members_equally"] > 0)
        for name, loss in self._loss.items():
            scoreboard.losses[name] = self._ranked(loss, self._covered[name], counts).tolist()
        if not self._only_learned:
            scoreboard.unanswered += len(np.unique(lives.whole[asked & ~counts]))
            self._credit_the_sources(scoreboard, counts)

    def _credit_the_sources(self, scoreboard: Scoreboard, counts: Flags) -> None:
        lives = self._lives
        forecasts = self._forecasts.during(-np.inf, lives.replaced[self._forecasts.source])
        share = (forecasts.stands_until - forecasts.stands_from) / self._length[forecasts.question]
        lost = share * brier_loss(forecasts.probability, lives.outcome[forecasts.question])
        for source, rows in _groups(forecasts.source):
            covered, loss = (
                sum_by(forecasts.question[rows], values[rows], len(counts))
                for values in (share, lost)
            )
            losses = self._ranked(loss, covered, counts & (covered > 0))
            scoreboard.credit(lives.names[source], losses.tolist())

    def _rescale(self, said: Floats, moments: Moments) -> None:
        """So that the options of a question sum to 1 at each moment."""
        question = moments.real.astype(np.intp)
        (rows,) = np.nonzero(self._options[question])
        whole = moments_of(self._lives.whole[question[rows]], moments.imag[rows].astype(np.float64))
        _, together = np.unique(whole, return_inverse=True)
        said[rows] /= sum_by(together, said[rows], 0)[together]

    def _changes(self, forecasts: Forecasts) -> Moments:
        """The moments at which a forecast begins to stand, or its version ends."""
        end = self._lives.replaced[forecasts.source]
        cut = (forecasts.stands_from < end) & (end < forecasts.stands_until)
        return np.union1d(forecasts.changes(), moments_of(forecasts.question[cut], end[cut]))

    def _ensembles(
        self, forecasts: Forecasts, moments: Moments, weights: Weights
    ) -> Iterator[tuple[str, Panel, Floats]]:
        lives, said = self._lives, forecasts.at(moments, self._options)
        merit = np.array([weights.merits.get(name, np.nan) for name in lives.names])
        members = said.of_members(~np.isnan(merit), lives.seats)
        if not self._only_learned:
            everyone = said.where(moments.imag[said.moment] < lives.replaced[said.source])
            yield "everyone_equally", everyone, everyone.mean(everyone.probability)
            yield "members_equally", members, members.mean(members.probability)
            yield "members_weighted", members, members.mixed(merit)
        if pool := weights.pool:
            yield "learned", members, pool.probability(members)

    def _ranked(self, loss: Floats, covered: Floats, questions: Flags) -> Floats:
        """On those questions, whole, with the time that is not covered scored as `own` is."""
        lives, (rows,) = self._lives, np.nonzero(questions)
        _, first, whole = np.unique(lives.whole[rows], return_index=True, return_inverse=True)
        lost, rows = sum_by(whole, self._part[rows] * loss[rows], len(first)), rows[first]
        outcome, is_choice = lives.outcome[rows], self._options[rows] > 0
        reference = brier_loss(base_rate(outcome[~is_choice]), outcome)
        reference[is_choice] = base_rate_losses(lives.choices[rows[is_choice]], self._fewest)
        return ranked_loss(lost, 1 - covered[rows], reference)


def _time_that_counts(lives: Lives, policy: Policy) -> tuple[Floats, Floats, Floats]:
    """For each question: from when, until when, and the length that a share is taken of."""
    if policy.forecast == "average":
        return lives.opens, lives.ends, lives.closes - lives.opens
    instant = lives.ends
    if policy.forecast == "lead":
        instant = lives.closes - policy.lead_days * DAY
        instant = np.where((lives.opens <= instant) & (instant < lives.ends), instant, np.nan)
    just_after = np.nextafter(instant, np.inf)
    return instant, just_after, just_after - instant


def _groups(keys: Indexes) -> Iterator[tuple[int, Indexes]]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts)[1:], strict=True)

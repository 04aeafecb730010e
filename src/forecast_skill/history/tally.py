"""The ensembles as they stood from moment to moment, and what they lost in the time that counts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.lives import Forecasts, Lives
from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Panel, sum_by
from forecast_skill.history.weights import Weights
from forecast_skill.judging.clock import DAY, SECOND
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.twins import brier_loss
from forecast_skill.results import EnsembleScore

# About 100 MB while they are mixed.
_MOST_ROWS_AT_ONCE = 1_000_000
# A source that answered only a few easy questions, or only at the end, is not the best.
_SHARE_OF_THE_MOST_ACTIVE = 0.9


class Tally:
    def __init__(self, lives: Lives, version_ends: Mapping[str, int], policy: Policy) -> None:
        self._lives, self._options, self._part = lives, lives.options, lives.part
        # Past the end of a version, only the members' ensembles fall back on it.
        self._replaced = np.array([version_ends.get(name, np.inf) for name in lives.names], float)
        start, self._stop, self._length = _time_that_counts(lives, policy)
        self._has_tails = policy.forecast == "average"
        self._tail_of_a_mix = self._tails(lives.everyone)
        question = lives.forecasts.question
        self._forecasts = lives.forecasts.during(start[question], self._stop[question])
        self._now = -np.inf
        # For each ensemble and question: the share of the time covered, and the loss in it.
        self._covered: dict[str, Floats] = defaultdict(lambda: np.zeros(len(lives.outcome)))
        self._loss: dict[str, Floats] = defaultdict(lambda: np.zeros(len(lives.outcome)))

    def run_until(self, time: float, weights: Weights) -> None:
        """Lets time pass under those weights."""
        forecasts, self._now = self._forecasts.during(self._now, time), time
        moments = self._changes(forecasts, time)
        question = moments.question
        until = np.minimum(self._stop[question], time)
        (followed,) = np.nonzero(np.diff(question) == 0)
        until[followed] = moments.time[followed + 1]
        share = self._share(question, moments.time, until, self._tail_of_a_mix)

        step = _MOST_ROWS_AT_ONCE // (len(self._lives.names) + 1) + 1
        figures: dict[str, Floats] = defaultdict(lambda: np.zeros(len(moments)))
        for part in (slice(first, first + step) for first in range(0, len(moments), step)):
            for name, panel, said in self._ensembles(forecasts, moments[part], weights):
                figures[name][part] = np.where(panel.total() > 0, said, np.nan)
        if "learned" in figures:
            self._lives.rescale(figures["learned"], moments)
        for name, said in figures.items():
            (stood,) = np.nonzero(~np.isnan(said))
            loss = brier_loss(said[stood], self._lives.outcome[question[stood]])
            np.add.at(self._covered[name], question[stood], share[stood])
            np.add.at(self._loss[name], question[stood], share[stood] * loss)

    def scores(self, since: float, until: float) -> tuple[list[EnsembleScore], int]:
        """On the questions that fell due in that period; and how many no member answered."""
        lives = self._lives
        asked = np.isin(np.arange(len(lives.outcome)), self._forecasts.question)
        asked &= (since <= lives.due) & (lives.due < until)
        counts = asked & (self._covered["members_equally"] > 0)
        unanswered = len(np.unique(lives.whole[asked & ~counts]))
        if not (sources := list(self._sources(counts))):
            return [], unanswered
        enough = _SHARE_OF_THE_MOST_ACTIVE * max(time for _, time in sources)
        active = (source for source, time in sources if time >= enough)
        best = min(active, key=lambda source: (source.brier, source.forecaster))
        mixed = [
            EnsembleScore(name, None, *self._brier(loss, self._covered[name], counts)[:2])
            for name, loss in self._loss.items()
        ]
        return [*mixed, best], unanswered

    def _sources(self, counts: Flags) -> Iterator[tuple[EnsembleScore, float]]:
        """Each one's own score on those questions, and the time that it covered."""
        lives = self._lives
        forecasts = self._forecasts.during(-np.inf, self._replaced[self._forecasts.source])
        lost = brier_loss(forecasts.probability, lives.outcome[forecasts.question])
        for source, rows in _groups(forecasts.source):
            question, alone = forecasts.question[rows], np.arange(len(lives.names)) == source
            stood = forecasts.stands_from[rows], forecasts.stands_until[rows]
            share = self._share(question, *stood, self._tails(alone))
            covered = sum_by(question, share, len(counts))
            loss = sum_by(question, share * lost[rows], len(counts))
            if (answered := counts & (covered > 0)).any():
                n, brier, time = self._brier(loss, covered, answered)
                yield EnsembleScore("best_in_hindsight", lives.names[source], n, brier), time

    def _tails(self, sources: Flags) -> Floats:
        return self._lives.tail(sources) * self._has_tails

    def _share(self, question: Indexes, since: Floats, until: Floats, tails: Floats) -> Floats:
        """What stands when its question ends stands on for that question's tail."""
        tail = np.where(until < self._stop[question], 0, tails[question])
        return np.asarray((until - since) / self._length[question] + tail)

    def _changes(self, forecasts: Forecasts, time: float) -> Moments:
        """The moments before that time at which a forecast begins or stops standing."""
        question, since = forecasts.question, forecasts.stands_from
        ends = np.array([forecasts.stands_until, self._replaced[forecasts.source]])
        which, row = np.nonzero((since < ends) & (ends < np.minimum(self._stop[question], time)))
        return Moments.distinct(np.r_[question, question[row]], np.r_[since, ends[which, row]])

    def _ensembles(
        self, forecasts: Forecasts, moments: Moments, weights: Weights
    ) -> Iterator[tuple[str, Panel, Floats]]:
        lives, said = self._lives, forecasts.at(moments, self._options)
        merit = np.array([weights.merits.get(name, np.nan) for name in lives.names])
        members = said.of_members(lives.voices(weights.earned), lives.seats)
        everyone = said.where(moments.time[said.moment] < self._replaced[said.source])
        yield "everyone_equally", everyone, everyone.mean(everyone.probability)
        yield "members_equally", members, members.mean(members.probability)
        yield "members_weighted", members, members.mixed(merit)
        if pool := weights.pool:
            yield "learned", members, pool.probability(members)

    def _brier(self, loss: Floats, covered: Floats, questions: Flags) -> tuple[int, float, float]:
        """How many whole questions those are, their Brier over the time covered, and that time."""
        _, first = np.unique(self._lives.whole[questions], return_index=True)
        time = float((self._lives.weight * covered)[questions][first].sum())
        return len(first), float(self._part[questions] @ loss[questions]) / time, time


def _time_that_counts(lives: Lives, policy: Policy) -> Floats:
    """Rows: from when, or NaN for never; until when; and what a share is taken of."""
    if policy.forecast == "average":
        start = np.where(lives.is_timeless, lives.ends - SECOND, lives.opens)
        length = np.where(lives.is_timeless, SECOND, lives.closes - lives.opens)
        return np.array([np.where(start < lives.ends, start, np.nan), lives.ends, length])
    instant = lives.ends
    if policy.forecast == "lead":
        instant = lives.closes - policy.lead_days * DAY
        instant = np.where((lives.opens <= instant) & (instant < lives.ends), instant, np.nan)
    just_after = np.nextafter(instant, np.inf)
    return np.array([instant, just_after, just_after - instant])


def _groups(keys: Indexes) -> Iterator[tuple[int, Indexes]]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts)[1:], strict=True)

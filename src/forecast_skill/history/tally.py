"""The ensembles as they stood from moment to moment, and what they lost in the time that counts."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.lives import Forecasts, Lives
from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Panel, Priority
from forecast_skill.history.past import Past
from forecast_skill.history.rivals import Timeline
from forecast_skill.history.weights import Weights
from forecast_skill.judging.clock import DAY, SECOND
from forecast_skill.judging.figures import Floats
from forecast_skill.judging.twins import brier_loss

# About 100 MB while they are mixed.
_MOST_ROWS_AT_ONCE = 1_000_000


class Tally:
    def __init__(self, past: Past) -> None:
        self._past, self._lives = past, (lives := past.lives)
        self._options, self._is_rival = lives.options, ~np.isin(lives.names, past.references)
        # Past the end of a version, only the members' ensembles fall back on it.
        ends = [past.version_ends.get(name, np.inf) for name in lives.names]
        self._replaced = np.where(self._is_rival, np.array(ends, float), -np.inf)
        start, self._stop, self._length = _time_that_counts(lives, past.policy)
        self._tail = lives.tail(self._is_rival) * (past.policy.forecast == "average")
        question = lives.forecasts.question
        self._forecasts = lives.forecasts.during(start[question], self._stop[question])
        self._now = -np.inf
        #: The columns of the timeline, a piece for each night.
        self._pieces: dict[str, list[Floats]] = defaultdict(list)

    def run_until(self, time: float, weights: Weights, of_everyone: Weights) -> None:
        """Lets time pass under the policy's weights, and those of heard = "everyone"."""
        forecasts, self._now = self._forecasts.during(self._now, time), time
        moments = self._changes(forecasts, time)
        question = moments.question
        until = np.minimum(self._stop[question], time)
        (followed,) = np.nonzero(np.diff(question) == 0)
        until[followed] = moments.time[followed + 1]
        # What stands when its question ends stands on for that question's tail.
        tail = np.where(until < self._stop[question], 0, self._tail[question])
        share = (until - moments.time) / self._length[question] + tail

        step = _MOST_ROWS_AT_ONCE // (len(self._lives.names) + 1) + 1
        said: dict[str, Floats] = defaultdict(lambda: np.zeros(len(moments)))
        for part in (slice(first, first + step) for first in range(0, len(moments) or 1, step)):
            panel = forecasts.at(moments[part], self._options)
            rivals = panel.where(moments[part].time[panel.moment] < self._replaced[panel.source])
            for name, heard, figure in self._ensembles(panel, rivals, weights, of_everyone):
                said[name][part] = np.where(heard.total() > 0, figure, np.nan)
        for name, figure in said.items():
            if name.startswith("learned"):
                self._lives.rescale(figure, moments)
            self._pieces[name].append(brier_loss(figure, self._lives.outcome[question]))
        columns = {"question": question, "time": moments.time, "share": share}
        for name, column in columns.items():
            self._pieces[name].append(column)

    def timeline(self) -> Timeline:
        joined = {name: np.concatenate(pieces) for name, pieces in self._pieces.items()}
        order = np.argsort(joined["question"], kind="stable")
        columns = {name: column[order] for name, column in joined.items()}
        moments = Moments(columns.pop("question").astype(np.intp), columns.pop("time"))
        rivals = self._forecasts.during(-np.inf, self._replaced[self._forecasts.source])
        return Timeline(self._past, rivals, moments, columns.pop("share"), columns)

    def _changes(self, forecasts: Forecasts, time: float) -> Moments:
        """The moments before that time at which a forecast begins or stops standing."""
        question, since = forecasts.question, forecasts.stands_from
        ends = np.array([forecasts.stands_until, self._replaced[forecasts.source]])
        which, row = np.nonzero((since < ends) & (ends < np.minimum(self._stop[question], time)))
        return Moments.distinct(np.r_[question, question[row]], np.r_[since, ends[which, row]])

    def _ensembles(
        self, panel: Panel, rivals: Panel, weights: Weights, of_everyone: Weights
    ) -> Iterator[tuple[str, Panel, Floats]]:
        members = panel.heard(weights.priorities, self._lives.seats)
        yield "everyone_equally", rivals, rivals.mean(rivals.probability)
        yield "members_equally", members, members.mean(members.probability)
        yield "members_weighted", members, members.mixed(weights.merits)
        if self._past.policy.ensemble == "learned":
            everyone = panel.heard(of_everyone.priorities, self._lives.seats)
            yield "learned", members, _learned(members, weights)
            yield "learned_from_everyone", everyone, _learned(everyone, of_everyone)


def _learned(heard: Panel, weights: Weights) -> Floats:
    """No fit knows the references, so they are mixed by their merit."""
    of_references = heard.total(weights.priorities[heard.source] == Priority.REFERENCE) > 0
    return np.where(of_references, heard.mixed(weights.merits), weights.pool.probability(heard))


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

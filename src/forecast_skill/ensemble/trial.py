"""The learned ensemble of any set of sources, tried on questions that its fit has not seen."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from forecast_skill.ensemble.fit import NO_EXAMPLE, Examples, fit, time_left
from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.office import Office
from forecast_skill.ensemble.panel import Priority, sum_by
from forecast_skill.errors import Failure
from forecast_skill.judging.blocks import by_event, margin_of_mean
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.scored import Rows
from forecast_skill.judging.twins import brier_loss

BLOCKS = 5


class Gain(NamedTuple):
    """A mean difference of losses. With no interval, its ends are infinite."""

    mean: float = np.nan
    low: float = -np.inf
    high: float = np.inf


class _Sums(NamedTuple):
    """Of one ensemble on each question, times that question's weight."""

    loss: Floats
    distance: Floats


class Trial:
    """Events fall into equal blocks of time. Each but the first is scored by a fit on those before.

    A question without an event is one. The versions of a source have one seat, as in the ensemble.
    The events before the office's period all belong to the first block.
    """

    def __init__(
        self,
        office: Office,
        deadline: float = np.inf,
        show: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._confidence, self._deadline, self._show = office.policy.confidence, deadline, show
        scored, in_turns = office.scored, office.scored.questions.copy()
        in_turns["due"] = _turns(scored.questions)
        self.lives = Lives.of(replace(scored, questions=in_turns), office.names, office.versions)
        self.examples = Examples.of(self.lives, self.lives.everyone)
        lives, examples = self.lives, self.examples
        self.everyone: Flags = np.ones(lives.seats[-1] + 1, np.bool_)

        numbers = lives.choices["question"]
        is_in_period = scored.questions["due"][numbers] >= office.since
        self._edges = _edges(lives.due, is_in_period)
        #: Which examples are scored, and the question of each of those among `questions`.
        self._is_tried = (is_in_period & (lives.due >= self._edges[0]))[examples.moments.question]
        tried = numbers[examples.moments.question[self._is_tried]]
        tried, self._question = np.unique(tried, return_inverse=True)
        self.questions = scored.questions[tried]
        self.is_in_last_block: Flags = in_turns["due"][tried] >= self._edges[-2]
        if len(tried) < 2 or not len(examples.panel.source):
            raise Failure(NO_EXAMPLE)
        self._weights = self.questions["weight"].astype(np.float64)

        panel = examples.heard(lives.everyone * Priority.MEMBER.value)
        self._groups = examples.gaps(panel, len(lives.names), office.fewest).groups()
        by_seat = replace(panel, source=lives.seats[panel.source])
        in_period = by_seat.where(is_in_period[examples.moments.question][panel.moment])
        #: Between the seats.
        self.gaps = examples.gaps(in_period, len(self.everyone), office.fewest)
        #: For each seat, which of `questions` it answered.
        self.answered = np.zeros((len(self.everyone), len(tried)), np.bool_)
        rows, place = by_seat.where(self._is_tried[panel.moment]), np.cumsum(self._is_tried) - 1
        self.answered[rows.source, self._question[place[rows.moment]]] = True

        self._of_everyone = self._figures(self.everyone)
        self._tried: dict[bytes, _Sums] = {}

    def brier(self, seats: Flags, on: Flags) -> float:
        """Of the ensemble of those seats, on those of the questions."""
        return self._mean(self.sums(seats).loss, on)

    def distance(self, seats: Flags, on: Flags) -> float:
        """The mean squared difference of their figure from that of everyone."""
        return self._mean(self.sums(seats).distance, on)

    def gain(self, before: Flags, after: Flags, on: Flags) -> Gain:
        """How much lower the Brier of the second ensemble is."""
        if not on.any():
            return Gain()
        differences, about = self.sums(before).loss - self.sums(after).loss, self.questions[on]
        mean = self._mean(differences, on)
        margin = margin_of_mean(
            differences[on], self._weights[on], about["due"], about["event"], self._confidence
        )
        return Gain(mean) if margin is None else Gain(mean, mean - margin, mean + margin)

    def sums(self, seats: Flags) -> _Sums:
        if (key := seats.tobytes()) not in self._tried:
            self._show(f"Tried {len(self._tried)} of at most {5 * len(seats)} ensembles.")
            said = self._of_everyone if seats.all() else self._figures(seats)
            outcome = self.lives.outcome[self.examples.moments.question]
            loss, distance = (
                sum_by(self._question, (self.examples.part * each)[self._is_tried], 0)
                for each in (brier_loss(said, outcome), (said - self._of_everyone) ** 2)
            )
            self._tried[key] = _Sums(loss, distance)
        return self._tried[key]

    def _mean(self, sums: Floats, on: Flags) -> float:
        return round(float(sums[on].sum() / self._weights[on].sum()), 10)

    def _figures(self, seats: Flags) -> Floats:
        """At each example. Those of the first block mean nothing."""
        lives, examples = self.lives, self.examples
        is_heard, question = seats[lives.seats], examples.moments.question
        panel = examples.heard(is_heard * Priority.MEMBER.value)
        groups = _among(self._groups, is_heard)
        said = np.ones(len(question))
        for start, stop in pairwise(self._edges):
            time_left(self._deadline)
            block = slice(examples.due_before(start), examples.due_before(stop))
            # The usual prior could silence a source that is poor alone, whatever it knows.
            objective = examples.objective(panel.within(slice(block.start)), groups, impartial=True)
            pool, later = fit(objective, self._deadline), panel.within(block)
            # Where none of them has a forecast, only the base rate is left.
            earlier = lives.outcome[(lives.due < start) & (lives.options == 0)]
            rate = (earlier.sum() + 1) / (len(earlier) + 2)
            said[block] = np.where(later.total() > 0, pool.probability(later), rate)
        lives.rescale(said, examples.moments)
        return said


def _edges(turns: Floats, is_in_period: Flags) -> list[float]:
    """The turns at which the scored blocks begin, and infinity."""
    later = np.setdiff1d(turns[is_in_period], np.array_split(np.unique(turns), BLOCKS)[0])
    if len(later) < BLOCKS - 1:
        events = len(np.unique(turns[is_in_period]))
        raise Failure(
            f"the scored questions turn on {events} events, and it takes {BLOCKS} or more",
            "See that `event` is bound to the right column, or wait for more questions.",
        )
    return [*(block[0] for block in np.array_split(later, BLOCKS - 1)), np.inf]


def _among(groups: Indexes, is_heard: Flags) -> Indexes:
    """The same groups of copies, of those sources alone."""
    labels = np.where(is_heard, groups, -1 - np.arange(len(groups)))
    return np.unique(labels, return_inverse=True)[1]


def _turns(questions: Rows) -> Indexes:
    """For each, the place of its event in the order in which their last questions fell due."""
    order = np.argsort(questions["due"], kind="stable")
    events = by_event(questions["event"][order])
    turns = np.empty(len(order), np.intp)
    turns[order] = np.arange(len(order)) if events is None else events
    return turns

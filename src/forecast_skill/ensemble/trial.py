"""The learned ensemble of any set of sources, tried on questions that its fit has not seen."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from forecast_skill.ensemble.fit import NO_EXAMPLE, Examples, fit, time_left
from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.panel import sum_by
from forecast_skill.errors import Failure
from forecast_skill.judging.blocks import by_day, by_event, spread, t_bound
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.scored import Rows, Scored
from forecast_skill.judging.twins import brier_loss
from forecast_skill.judging.versions import Versions

BLOCKS = 5


class Trial:
    """Events fall into equal blocks of time. Each but the first is scored by a fit on those before.

    A question without an event is one. The versions of a source have one seat, as in the ensemble.
    """

    def __init__(self, scored: Scored, names: list[str], versions: Versions) -> None:
        in_turns = scored.questions.copy()
        in_turns["due"] = _turns(scored.questions)
        self.lives = Lives.of(replace(scored, questions=in_turns), names, versions)
        self.examples = Examples.of(self.lives, self.lives.everyone)

        turns, self.event = np.unique(self.lives.due, return_inverse=True)
        if len(turns) < BLOCKS:
            raise Failure(
                f"the scored questions turn on {len(turns)} events, and it takes {BLOCKS} or more",
                "See that `event` is bound to the right column, or wait for more questions.",
            )
        self._edges = [*(block[0] for block in np.array_split(turns, BLOCKS)[1:]), np.inf]
        #: The examples that are scored, and the question of each among `questions`.
        self._tried = slice(self.examples.due_before(self._edges[0]), None)
        numbers = self.lives.choices["question"][self.examples.moments.question[self._tried]]
        numbers, self._question = np.unique(numbers, return_inverse=True)
        self.questions = scored.questions[numbers]
        if len(numbers) < 2 or not len(self.examples.panel.source):
            raise Failure(NO_EXAMPLE)
        together = by_day(self.questions["due"]), by_event(self.questions["event"])
        self._groupings = [np.arange(len(numbers))]
        self._groupings += [each for each in together if each is not None and each.any()]

    def losses(self, seats: Flags, deadline: float = np.inf) -> Floats:
        """On each of `questions`, of the ensemble of those seats. Their mean is its Brier."""
        lives, examples = self.lives, self.examples
        voices, question = 2 * seats[lives.seats], examples.moments.question
        said = np.ones(len(question))
        for start, stop in pairwise(self._edges):
            time_left(deadline)
            # Beside many copies, the usual prior would silence a poor source, whatever it knows.
            pool = fit(examples.objective(voices, start, impartial=True), deadline)
            block = slice(examples.due_before(start), examples.due_before(stop))
            panel = examples.panel.within(block).of_members(voices, lives.seats)
            # Where none of them has a forecast, only the base rate is left.
            earlier = lives.outcome[(lives.due < start) & (lives.options == 0)]
            rate = (earlier.sum() + 1) / (len(earlier) + 2)
            said[block] = np.where(panel.total() > 0, pool.probability(panel), rate)
        lives.rescale(said, examples.moments)
        loss = examples.part * brier_loss(said, lives.outcome[question])
        losses = sum_by(self._question, loss[self._tried], len(self.questions))
        return np.asarray(losses / self.questions["weight"].mean())

    def answered(self, units: Indexes) -> Any:
        """A sparse table with a 1 where a seat (column) has a forecast in a unit of questions."""
        panel, seats = self.examples.panel, self.lives.seats
        cells = units[self.examples.moments.question[panel.moment]], seats[panel.source]
        shape = units.max() + 1, seats[-1] + 1
        return coo_array((np.ones(len(panel.source)), cells), shape).tocsr().sign()

    def margin(self, differences: Floats, confidence: float) -> float:
        """Of their mean, where questions of one day or event move together."""
        t = t_bound(confidence, int(min(map(np.max, self._groupings))))
        return t * spread(differences, self._groupings) / len(differences)


def _turns(questions: Rows) -> Indexes:
    """For each, the place of its event in the order in which their last questions fell due."""
    order = np.argsort(questions["due"], kind="stable")
    events = by_event(questions["event"][order])
    turns = np.empty(len(order), np.intp)
    turns[order] = np.arange(len(order)) if events is None else events
    return turns

"""The weights that each night's check would have left."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.fit import GROWTH_FOR_A_REFIT, Examples, fit
from forecast_skill.ensemble.panel import Priority
from forecast_skill.ensemble.pool import Pool
from forecast_skill.errors import Failure
from forecast_skill.history.nights import Night
from forecast_skill.history.past import Past
from forecast_skill.judging.clock import DAY
from forecast_skill.judging.figures import Indexes
from forecast_skill.judging.night import Judgement
from forecast_skill.judging.subject import State, Subject
from forecast_skill.judging.versions import is_heard


class Weights:
    """As they stand before the first night, until `update` is given one.

    Arrays have an element for each source of the past's `lives`.
    """

    def __init__(self, past: Past, policy: Policy) -> None:
        self._past, self._policy, self._names = past, policy, past.lives.names
        self._places = {Subject(name): place for place, name in enumerate(self._names)}
        self._is_reference = np.isin(self._names, past.references)
        self._examples: Examples | None = None
        self._fitted = Pool(np.zeros(len(self._names)), np.arange(len(self._names)))
        #: The number of questions, and the priorities.
        self._fitted_on = 0, np.zeros(len(self._names), np.intp)
        self._fits = self._failures = 0
        self._seat({})

    def update(self, night: Night, beside: "Weights | None" = None) -> None:
        """Where the weights `beside` these have the same members, their fit serves for both."""
        self._seat(night.standings)
        if beside and np.array_equal(self.priorities, beside.priorities):
            self._fitted, self._fitted_on = beside._fitted, beside._fitted_on
            self._examples = beside._examples
        elif self._policy.ensemble == "learned":
            self._refit((night.day + 1) * DAY)

    @property
    def pool(self) -> Pool:
        fitted, held = self._fitted, self._holders
        return replace(fitted, log_weights=fitted.log_weights[held], groups=fitted.groups[held])

    def notes(self) -> list[str]:
        if self._policy.ensemble != "learned" or self._is_reference.all():
            return []
        note = (
            f"Fitted the learned ensemble on {self._fits} nights: those on which its members "
            f"changed, or the resolved questions had grown by {GROWTH_FOR_A_REFIT:.0%}."
        )
        failed = f" Fits that failed, and left the one before in force: {self._failures}."
        return [note + failed * bool(self._failures)]

    def _seat(self, standings: Mapping[Subject, Judgement]) -> None:
        unseen, policy = Judgement(), self._policy
        judged = {subject: standings.get(subject, unseen) for subject in self._places}
        states = {
            subject: State(now.verdict)
            for subject, now in judged.items()
            if not self._past.states[subject].is_reference
        }
        #: The version whose weight each source has.
        self._holders = np.arange(len(self._names))
        self.priorities: Indexes = self._is_reference * Priority.REFERENCE.value
        for subject, holder in self._past.versions.seated(states, policy).items():
            place, is_member = self._places[subject], is_heard(holder, states[holder], policy)
            self._holders[place] = self._places[holder]
            self.priorities[place] = Priority.MEMBER if is_member else Priority.NEWCOMER
        self.merits = np.array([now.figures.merit for now in judged.values()])[self._holders]

    def _refit(self, before: int) -> None:
        lives, priorities = self._past.lives, self.priorities * ~self._is_reference
        resolved = int(np.searchsorted(lives.due, before))
        known = int(lives.whole[resolved - 1]) + 1 if resolved else 0
        then, earlier = self._fitted_on
        if np.array_equal(priorities, earlier) and known <= then * (1 + GROWTH_FOR_A_REFIT):
            return
        self._fitted_on = known, priorities
        if not self._examples or not np.array_equal(priorities > 0, earlier > 0):
            self._examples = Examples.of(lives, priorities > 0)
        objective = self._examples.as_a_check_fits(priorities, self._policy.min_questions, before)
        self._fits += objective.questions > 0
        try:
            self._fitted = fit(objective)
        except Failure:
            self._failures += 1

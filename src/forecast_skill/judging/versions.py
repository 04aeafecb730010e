"""Who holds a seat in the ensemble, where sources replace one another.

A dry run and a replay store no standings, so they need these twins of the views in sql/ensemble/.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.judging.figures import Indexes
from forecast_skill.judging.subject import State, Subject


def earns_a_seat(subject: Subject, state: State, policy: Policy) -> bool:
    """If it had no other versions."""
    admits = policy.newcomers == "admit" and not subject.is_series
    is_new = state.verdict.standing == "unranked"
    return (admits and is_new) or is_heard(subject, state, policy)


def is_heard(subject: Subject, state: State, policy: Policy) -> bool:
    """Whether a verdict, a pin or the policy gives it a member's place."""
    is_sound = not (state.verdict.is_broken or state.is_retired_by_hand)
    all_are = policy.heard == "everyone" and not subject.is_series
    return (
        state.pinned or state.verdict.is_member or (all_are and state.verdict.is_out and is_sound)
    )


@dataclass(frozen=True)
class Versions:
    """skill._versions: for each name in it, the newest version and the age."""

    rows: Mapping[str, tuple[str, int]]

    @classmethod
    def read(cls, database: Database) -> Self:
        rows = database.connection.execute("SELECT forecaster, newest, age FROM skill._versions")
        return cls({name: (newest, age) for name, newest, age in rows})

    def newest(self, name: str) -> str:
        return self.rows[name][0] if name in self.rows else name

    def age(self, name: str) -> int:
        return self.rows[name][1] if name in self.rows else 0

    def by_seat(self, names: Iterable[str]) -> tuple[list[str], Indexes]:
        """The names with a seat's versions together, newest first, and each one's seat's number."""
        names = sorted(names, key=lambda name: (self.newest(name), self.age(name)))
        return names, np.cumsum([False, *(a != b for a, b in pairwise(map(self.newest, names)))])

    def seats(self, states: Mapping[Subject, State], policy: Policy) -> dict[Subject, Subject]:
        """skill._seats: for each member, the version whose weight it has."""
        holders, judged = {}, set()
        for subject in sorted(states, key=lambda subject: self.age(subject.forecaster)):
            state, seat = states[subject], self._seat(subject)
            if seat not in judged and earns_a_seat(subject, state, policy):
                holders[seat] = subject
            if state.reinstated or state.verdict.standing != "unranked":
                judged.add(seat)
        return holders

    def seated(self, states: Mapping[Subject, State], policy: Policy) -> dict[Subject, Subject]:
        """skill._seated: whose forecasts may be used, and with the weight of which version."""
        holders = self.seats(states, policy)
        return {
            subject: holders[seat]
            for subject, state in states.items()
            if (seat := self._seat(subject)) in holders
            and (not state.verdict.is_out or is_heard(subject, state, policy))
        }

    def _seat(self, subject: Subject) -> Subject:
        return Subject(self.newest(subject.forecaster), subject.series_key)

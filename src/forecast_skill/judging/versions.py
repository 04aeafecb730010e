"""Who holds a seat in the ensemble, where sources replace one another.

A dry run and a replay store no standings, so they need these twins of the views in sql/ensemble/.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.judging.decision import Verdict
from forecast_skill.judging.subject import Subject


class Claim(NamedTuple):
    """What a subject's place goes by."""

    verdict: Verdict
    pinned: bool = False
    reinstated: bool = False

    def is_enough(self, subject: Subject, policy: Policy) -> bool:
        """For a seat, if it had no other versions."""
        admits = policy.newcomers == "admit" and not subject.is_series
        is_new = self.verdict.standing == "unranked"
        return self.pinned or self.verdict.is_member or (admits and is_new)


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

    def seats(self, claims: Mapping[Subject, Claim], policy: Policy) -> dict[Subject, Subject]:
        """skill._seats: for each member, the version whose weight it has."""
        holders, judged = {}, set()
        for subject in sorted(claims, key=lambda subject: self.age(subject.forecaster)):
            claim, seat = claims[subject], self._seat(subject)
            if seat not in judged and claim.is_enough(subject, policy):
                holders[seat] = subject
            if claim.reinstated or claim.verdict.standing != "unranked":
                judged.add(seat)
        return holders

    def voices(self, claims: Mapping[Subject, Claim], policy: Policy) -> dict[Subject, Subject]:
        """skill._voices: whose forecasts may be used, and with the weight of which version."""
        holders = self.seats(claims, policy)
        return {
            subject: holders[seat]
            for subject, claim in claims.items()
            if (seat := self._seat(subject)) in holders
            and (claim.pinned or not claim.verdict.is_out)
        }

    def latest_among(self, names: Iterable[str]) -> list[str]:
        by_seat = {self.newest(name): name for name in sorted(names, key=self.age, reverse=True)}
        return list(by_seat.values())

    def _seat(self, subject: Subject) -> Subject:
        return Subject(self.newest(subject.forecaster), subject.series_key)

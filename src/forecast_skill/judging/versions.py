"""Who holds a seat in the ensemble, where sources replace one another.

A dry run and a replay store no standings, so they need these twins of the views in sql/ensemble/.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from forecast_skill.database import Database
from forecast_skill.judging.decision import Verdict
from forecast_skill.judging.subject import Subject


class Claim(NamedTuple):
    """What a subject's own standing would give it."""

    verdict: Verdict
    merit: float
    pinned: bool = False
    reinstated: bool = False


@dataclass(frozen=True)
class Versions:
    """skill._versions: for each name in it, the newest version and the age."""

    rows: Mapping[str, tuple[str, int]] = field(default_factory=dict)

    @classmethod
    def read(cls, database: Database) -> Self:
        rows = database.connection.execute("SELECT forecaster, newest, age FROM skill._versions")
        return cls({name: (newest, age) for name, newest, age in rows})

    def newest(self, name: str) -> str:
        return self.rows[name][0] if name in self.rows else name

    def age(self, name: str) -> int:
        return self.rows[name][1] if name in self.rows else 0

    def seats(self, claims: Mapping[Subject, Claim]) -> dict[Subject, float]:
        """skill._seats: each member's merit."""
        merits, judged = {}, set()
        for subject in sorted(claims, key=lambda subject: self.age(subject.forecaster)):
            claim, seat = claims[subject], self._seat(subject)
            if seat not in judged and (claim.pinned or claim.verdict.is_member):
                merits[seat] = claim.merit
            if claim.reinstated or claim.verdict.standing != "unranked":
                judged.add(seat)
        return merits

    def voices(self, claims: Mapping[Subject, Claim]) -> dict[Subject, float]:
        """skill._voices: whose forecasts may be used, with the merit of the seat."""
        merits = self.seats(claims)
        return {
            subject: merits[seat]
            for subject, claim in claims.items()
            if (seat := self._seat(subject)) in merits
            and (claim.pinned or not claim.verdict.is_out)
        }

    def latest_among(self, names: Iterable[str]) -> list[str]:
        by_seat = {self.newest(name): name for name in sorted(names, key=self.age, reverse=True)}
        return list(by_seat.values())

    def _seat(self, subject: Subject) -> Subject:
        return Subject(self.newest(subject.forecaster), subject.series_key)

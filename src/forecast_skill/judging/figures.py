"""What the decision knows about a source, whether it forecasts questions or a series."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]

_ZERO = 1e-9
_HALF_TRUSTED_AT = 50


@dataclass(frozen=True, slots=True)
class Estimate:
    """A skill and its interval. Any of them is None where it is undefined."""

    skill: float | None = None
    low: float | None = None
    high: float | None = None
    #: The same at the policy's nightly confidence.
    nightly_low: float | None = None
    nightly_high: float | None = None
    error: float = 0.0

    @property
    def negative(self) -> bool:
        return self.skill is not None and self.skill < 0

    @property
    def surely_negative(self) -> bool:
        return self.negative and self.nightly_high is not None and self.nightly_high < 0

    def stretched(self, by: float) -> "Estimate":
        """With each side of its intervals so many times as long."""
        if self.skill is None or by == 1:
            return self
        bounds = self.low, self.high, self.nightly_low, self.nightly_high
        low, high, nightly_low, nightly_high = (
            None if bound is None else snapped(min(self.skill + by * (bound - self.skill), 1))
            for bound in bounds
        )
        return Estimate(self.skill, low, high, nightly_low, nightly_high, self.error)


@dataclass(frozen=True)
class Stuck:
    cause: ClassVar[str] = "stuck"
    probability: float
    questions: int


@dataclass(frozen=True)
class Inverted:
    cause: ClassVar[str] = "inverted"
    correlation: float


@dataclass(frozen=True)
class InPercent:
    cause: ClassVar[str] = "percent"


Breakdown = Stuck | Inverted | InPercent


class Rounds(NamedTuple):
    """The independent parts of a record, and how many of them a promotion needs."""

    has: int
    needed: int
    unit: str


@dataclass(frozen=True, slots=True)
class Figures:
    n: int = 0
    #: Summed over the record. It changes if any of those rows is corrected.
    loss: float = 0.0
    #: Skill over the whole record, and over its last window.
    record: Estimate = Estimate()
    window: Estimate = Estimate()
    #: Whether the window's loss is above the `known` reference's; None without that reference.
    behind_known: bool | None = None
    evidence: float | None = None
    #: If so, the record's interval cannot promote yet, however it looks.
    too_few_rounds: Rounds | None = None
    #: "day" or "event", if the whole record turns on one. Luck could then explain any result.
    single_round: str | None = None
    #: The window that is tested: under the steady rules, against `known` where there is that.
    lately: Estimate = Estimate()
    #: What its latest forecasts show, open ones too.
    breakdown: Breakdown | None = None

    @property
    def merit(self) -> float:
        """Its weight as a member, before scaling: positive skill, shrunk for a short record."""
        return max(self.record.skill or 0.0, 0.0) * self.n / (self.n + _HALF_TRUSTED_AT)

    @property
    def trust(self) -> float:
        """How much of a series' weight it has earned from the random walk, as in skill._seats."""
        skill, low = self.record.skill or 0, self.record.low
        return skill / max(skill, (skill - low) / 0.7) if skill > 0 and low is not None else 0


def snapped(skill: float) -> float:
    """Zero within 1e-9, as skill.skill_score has it."""
    return 0.0 if abs(skill) <= _ZERO else float(skill)


def skill_of(loss: Floats, reference: Floats) -> float | None:
    total = reference.sum()
    return snapped(1 - loss.sum() / total) if total > 0 else None

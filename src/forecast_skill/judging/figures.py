"""What the decision knows about a source, whether it forecasts questions or a series."""

from dataclasses import dataclass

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
    #: Under the steady rules: the standard error, and how many days or blocks it rests on.
    error: float = 0.0
    groups: int = 0

    @property
    def negative(self) -> bool:
        return self.skill is not None and self.skill < 0

    @property
    def surely_negative(self) -> bool:
        return self.negative and self.high is not None and self.high < 0

    @property
    def surely_positive(self) -> bool:
        return self.low is not None and self.low > 0


@dataclass(frozen=True)
class Stuck:
    probability: float
    questions: int


@dataclass(frozen=True)
class Inverted:
    correlation: float


Breakdown = Stuck | Inverted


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
    #: Why the record's interval cannot promote yet, however it looks.
    promotion_waits: str | None = None
    #: Under the steady rules: a full window's skill, against the `known` rate where there is one.
    lately: Estimate = Estimate()
    #: What its latest forecasts show, open ones too.
    breakdown: Breakdown | None = None

    @property
    def merit(self) -> float:
        """Its weight as a member, before scaling: positive skill, shrunk for a short record."""
        return max(self.record.skill or 0.0, 0.0) * self.n / (self.n + _HALF_TRUSTED_AT)


def snapped(skill: float) -> float:
    """Zero within 1e-9, as skill.skill_score has it."""
    return 0.0 if abs(skill) <= _ZERO else float(skill)


def skill_of(loss: Floats, reference: Floats) -> float | None:
    total = reference.sum()
    return snapped(1 - loss.sum() / total) if total > 0 else None

"""A verdict, and the figures that it rests on."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from forecast_skill.db.policy import Policy
from forecast_skill.judging.figures import Estimate, Figures, Inverted, Stuck
from forecast_skill.results import MEMBERS, OUT


class Grounds(NamedTuple):
    """All the figures that a reason may quote. A check stores them, and `explain` shows them."""

    n: int = 0
    skill: float | None = None
    low: float | None = None
    high: float | None = None
    nightly_low: float | None = None
    nightly_high: float | None = None
    #: A member leaves this far below zero, and a source that is out returns this far above.
    band: float = 0.0
    #: The length of record at which negative skill retires a source that is out.
    deadline: int | None = None
    #: Of the window that is tested, where that is behind.
    window_skill: float | None = None
    window_low: float | None = None
    window_high: float | None = None
    evidence: float | None = None
    #: How many days, events or blocks the record has, if those are too few for a promotion.
    rounds: int | None = None
    rounds_needed: int | None = None
    round_unit: str | None = None
    #: How it has broken down, whichever rule decided its standing.
    breakdown: str | None = None
    stuck_at: float | None = None
    stuck_for: int | None = None
    correlation: float | None = None

    @classmethod
    def of(cls, figures: Figures, member_n: int, policy: Policy) -> Self:
        whole, broken, rounds = figures.record, figures.breakdown, figures.too_few_rounds
        window = figures.lately if figures.lately.negative else Estimate()
        has_deadline = policy.retire_after and whole.negative and not figures.single_round
        return cls(
            n=figures.n,
            skill=whole.skill,
            low=whole.low,
            high=whole.high,
            nightly_low=whole.nightly_low,
            nightly_high=whole.nightly_high,
            band=policy.band * whole.error if policy.is_steady else 0,
            deadline=member_n + policy.retire_after if has_deadline else None,
            window_skill=window.skill,
            window_low=window.nightly_low,
            window_high=window.nightly_high,
            evidence=figures.evidence,
            rounds=rounds.has if rounds else None,
            rounds_needed=rounds.needed if rounds else None,
            round_unit=rounds.unit if rounds else None,
            breakdown=broken.cause if broken else None,
            stuck_at=broken.probability if isinstance(broken, Stuck) else None,
            stuck_for=broken.questions if isinstance(broken, Stuck) else None,
            correlation=broken.correlation if isinstance(broken, Inverted) else None,
        )

    def known(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value is not None}


class Reason(NamedTuple):
    """Each part is whole sentences. A reason that is read from the database is all in `found`."""

    found: str = ""
    follows: str = ""
    #: What would change the verdict.
    outlook: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    def adding(self, sentence: str) -> "Reason":
        return self._replace(outlook=f"{self.outlook} {sentence}".lstrip())


@dataclass(frozen=True)
class Verdict:
    """A standing with its reason, and the state that the next check starts from."""

    standing: str | None = None
    reason: Reason = field(default_factory=Reason)
    final: bool = False
    window_fired: bool = False
    #: The record's length when it was last a member.
    member_n: int = 0
    #: What put it out, as in skill.standing.
    cause: str | None = None
    grounds: Grounds | None = None
    #: Its diagnosis, if poor skill keeps it out and a correction would mend that.
    mendable: str | None = None
    #: Whether it has broken down, whichever rule decided its standing.
    is_broken: bool = False

    @property
    def is_member(self) -> bool:
        return self.standing in MEMBERS

    @property
    def is_out(self) -> bool:
        return self.standing in OUT

    @property
    def tolerance(self) -> float:
        """How far below zero a member's skill may fall before it is out."""
        return self.grounds.band if self.grounds and self.is_member else 0

    def differs_from(self, other: "Verdict") -> bool:
        return (self.standing, self.final) != (other.standing, other.final)

"""The standing table: one pure function from figures and the state so far to a verdict."""

from dataclasses import dataclass

from forecast_skill.judging.figures import Estimate, Figures
from forecast_skill.policy import Policy


@dataclass(frozen=True)
class Verdict:
    """A standing with its reason, and the state that the next check starts from."""

    standing: str | None = None
    reason: str = ""
    final: bool = False
    window_fired: bool = False

    @property
    def is_member(self) -> bool:
        return self.standing in ("probation", "promoted")

    def differs_from(self, other: "Verdict") -> bool:
        return (self.standing, self.final) != (other.standing, other.final)


def decide(
    figures: Figures,
    before: Verdict,
    policy: Policy,
    *,
    is_reference: bool = False,
    unit: str = "questions",
) -> Verdict:
    """The first rule that matches wins."""
    n, whole, window = figures.n, figures.record, figures.window
    if is_reference:
        return Verdict("reference", "registered as a reference: scored, never judged")
    if before.final:
        return Verdict("retired", before.reason, True, before.window_fired)
    if n < policy.min_questions:
        return Verdict("unranked", f"{n} of the {policy.min_questions} {unit} needed for a verdict")
    if whole.skill is None:
        return Verdict("unranked", f"no skill over {n} {unit}: the reference is perfect on them")

    last = f"the last {policy.window_size}"
    overall = f"skill {_signed(whole.skill)} over {n} {unit}"
    rival = "the reference" if figures.behind_known is None else "the known base rate"
    recovery = f"its loss over {last} is no longer above that of {rival}"
    if whole.negative:
        recovery += ", and its overall skill reaches zero"
    still_behind = window.negative if figures.behind_known is None else figures.behind_known

    def retired(cause: str, way_back: str, *, window_fired: bool) -> Verdict:
        final, why = _finality(figures.evidence, policy)
        outlook = (
            f"final ({why}) until `source reinstate`"
            if final
            else f"not final ({why}), back when {way_back}"
        )
        return Verdict("retired", f"{cause}; {outlook}", final, window_fired)

    if window.skill is not None and window.surely_negative:
        cause = (
            f"window rule: skill {_signed(window.skill)} over {last}, {_interval(window, policy)}"
        )
        return retired(cause, f"that interval reaches zero and {recovery}", window_fired=True)
    if before.window_fired and still_behind:
        cause = f"the window rule fired earlier, and {last} are still worse than {rival}; {overall}"
        return retired(cause, recovery, window_fired=True)
    if whole.negative and n >= policy.retire_after:
        return retired(f"record rule: {overall}", "that skill reaches zero", window_fired=False)
    if whole.negative:
        return Verdict("shadow", f"{overall}; retired if still negative at {policy.retire_after}")
    if figures.promotion_waits:
        return Verdict("probation", f"{overall}; {figures.promotion_waits}")
    if whole.surely_positive:
        return Verdict("promoted", f"{overall}; {_interval(whole, policy)} is above zero")
    return Verdict("probation", f"{overall}; {_interval(whole, policy)} includes zero")


def _finality(evidence: float | None, policy: Policy) -> tuple[bool, str]:
    """Whether a retirement is final, and why."""
    if policy.final != "with_evidence":
        return policy.final == "always", f'policy final = "{policy.final}"'
    if evidence is None:
        return False, "no evidence without forecast and resolution times"
    needed = 1 / (1 - policy.confidence)
    return evidence >= needed, f"evidence {evidence:.3g}, {needed:g} needed"


def _interval(estimate: Estimate, policy: Policy) -> str:
    low, high = (_signed(bound or 0) for bound in (estimate.low, estimate.high))
    return f"{policy.confidence * 100:g}% interval {low} to {high}"


def _signed(skill: float) -> str:
    """Three decimals, or one digit of a skill so small that they would show a negative zero."""
    if skill == 0:
        return "0.000"
    return f"{skill:+.3f}" if abs(skill) >= 0.0005 else f"{skill:+.1g}"

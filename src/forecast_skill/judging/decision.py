"""The table of standing: a pure function from figures and the state so far to a verdict.

A reason says what happened, with the one figure that decided it and what would change it.
"""

from dataclasses import dataclass
from typing import NamedTuple

from forecast_skill.db.policy import Policy
from forecast_skill.judging.figures import Figures, InPercent, Inverted, Stuck
from forecast_skill.results import MEMBERS, OUT


@dataclass(frozen=True)
class Verdict:
    """A standing with its reason, and the state that the next check starts from."""

    standing: str | None = None
    reason: str = ""
    final: bool = False
    window_fired: bool = False
    #: The record's length when it was last a member.
    member_n: int = 0
    #: How far below zero a member's skill may fall before it is out.
    tolerance: float = 0.0
    #: Whether it has broken down, whichever rule decided its standing.
    is_broken: bool = False

    @property
    def is_member(self) -> bool:
        return self.standing in MEMBERS

    @property
    def is_out(self) -> bool:
        return self.standing in OUT

    def differs_from(self, other: "Verdict") -> bool:
        return (self.standing, self.final) != (other.standing, other.final)


class _Cause(NamedTuple):
    """Why a source is out, and while what."""

    rule: str
    figure: str
    condition: str

    def reason(self, outlook: str) -> str:
        return f"{self.rule and f'{self.rule} rule: '}{self.figure}; {outlook}"


def decide(
    figures: Figures,
    before: Verdict,
    policy: Policy,
    *,
    is_reference: bool = False,
    unit: str = "questions",
    is_successor: bool = False,
) -> Verdict:
    """The first rule that matches wins."""
    n, skill = figures.n, figures.record.skill
    if is_reference:
        return Verdict("reference", "registered as a reference: scored, never judged")
    if before.final:
        return Verdict("retired", before.reason, True, before.window_fired)
    rival = "the known base rate" if unit == "questions" else "the random walk"
    is_judged = skill is not None or (unit == "questions" and _is_shown_worse(figures, policy))
    if n < policy.min_questions or not is_judged:
        # Left unranked, it would be admitted, or keep the place of the version before it.
        if (is_successor or policy.newcomers == "admit") and (broken := _breakdown(figures)):
            return Verdict("shadow", broken.reason(f"out while {broken.condition}"))
        reason = f"{n} of the {policy.min_questions} {unit} needed for a verdict"
        if n >= policy.min_questions:
            reason = f"no skill over {n} {unit}: the reference is perfect; judged once it errs"
        return Verdict("unranked", reason)

    return _ranked(figures, before, policy, f"skill {_signed(skill or 0)} over {n} {unit}", rival)


def _ranked(figures: Figures, before: Verdict, policy: Policy, overall: str, rival: str) -> Verdict:
    """Under the steady rules, each way in is harder than staying in, and so is each way out.

    The literal rules are the same with no band, no allowance and no memory of membership.
    """
    whole, steady, patience = figures.record, policy.is_steady, policy.retire_after
    band = policy.band * whole.error if steady else 0
    member_n = min(before.member_n, figures.n) if steady else 0
    window = _window(figures, before, policy, rival)
    evidence = f"evidence {figures.evidence or 0:.3g} that it is worse than {rival}"

    def out(cause: _Cause, *, retire: bool = False) -> Verdict:
        retire = (retire or (steady and before.standing == "retired")) and not figures.single_round
        final = retire and _is_final(figures, policy)
        if final:
            outlook = f"final{' by policy' * (policy.final == 'always')} until `source reinstate`"
            cause = cause if policy.final == "always" else cause._replace(figure=evidence)
        elif retire:
            outlook = f"retired while {cause.condition}, and can come back"
        else:
            outlook = f"out while {cause.condition}"
            if figures.single_round:
                outlook += f", and not retired on one {figures.single_round}"
            elif patience and whole.negative:
                deadline = f"retired if still negative at {member_n + patience}"
                outlook = deadline if cause is record else f"{outlook}, {deadline}"
        reason = cause.reason(outlook)
        return Verdict("retired" if retire else "shadow", reason, final, bool(window), member_n)

    def member(standing: str, outlook: str) -> Verdict:
        return Verdict(standing, f"{overall}; {outlook}", member_n=figures.n, tolerance=band)

    record = _Cause("", overall, f"that is below {_signed(band)}" if band else "that is negative")
    is_out = (whole.skill or 0) < (-band if before.is_member else band if before.is_out else 0)
    if _is_shown_worse(figures, policy):
        return out(_Cause("", evidence, f"that is {policy.retire_evidence:g} or more"), retire=True)
    if window and patience and (whole.negative or not steady):
        return out(window, retire=True)
    is_overdue = 0 < patience <= figures.n - member_n and not figures.single_round
    if is_out and whole.negative and is_overdue:
        return out(record._replace(rule="record"), retire=True)
    if cause := _breakdown(figures) or window or (record if is_out else None):
        return out(cause)

    if figures.promotion_waits:
        return member("probation", figures.promotion_waits)
    if ((whole.low if before.standing == "promoted" else whole.nightly_low) or 0) > 0:
        return member("promoted", f"promoted while {_interval(policy.confidence)} is above zero")
    outlook = f"on probation while {_interval(policy.nightly_confidence)} includes zero"
    return member("probation", f"{outlook}, out below {_signed(-band)}" if band else outlook)


def _is_shown_worse(figures: Figures, policy: Policy) -> bool:
    """Whether its evidence retires it. That needs no skill, which a perfect base rate rules out."""
    applies = policy.is_steady or not policy.retire_after
    return applies and (figures.evidence or 0) >= policy.retire_evidence


def _window(figures: Figures, before: Verdict, policy: Policy, rival: str) -> _Cause | None:
    """Once it has fired, it holds until the window is no longer behind."""
    last, lately = f"the last {policy.window_size}", figures.lately
    is_behind = figures.behind_known
    if is_behind is None:
        is_behind, rival = lately.negative, "the reference"
    still = f"{last} trail {rival}"
    if lately.surely_negative:
        figure = f"skill {_signed(lately.skill or 0)} over {last}"
        return _Cause("window", figure, f"they trail {rival}")
    return (
        _Cause("window", "it fired earlier", still) if before.window_fired and is_behind else None
    )


def _breakdown(figures: Figures) -> _Cause | None:
    match figures.breakdown:
        case Stuck(probability, questions):
            figure = f"stuck: it said {probability:g} on its last {questions} questions"
            return _Cause("", figure, "it repeats that")
        case Inverted(correlation):
            figure = f"inverted: its latest forecasts correlate {correlation:+.2f} with the others'"
            return _Cause("", figure, "that is negative")
        case InPercent():
            return _Cause("", "its newest probabilities are percentages", "they are")
    return None


def _is_final(figures: Figures, policy: Policy) -> bool:
    """Whether a retirement is."""
    if policy.final != "with_evidence":
        return policy.final == "always"
    return (figures.evidence or 0) >= 1 / (1 - policy.confidence)


def _interval(confidence: float) -> str:
    return f"its {confidence * 100:g}% interval"


def _signed(skill: float) -> str:
    """Three decimals, or one digit of a skill so small that they would show a negative zero."""
    if skill == 0:
        return "0.000"
    return f"{skill:+.3f}" if abs(skill) >= 0.0005 else f"{skill:+.1g}"

"""The two tables of standing: pure functions from figures and the state so far to a verdict.

A reason says what happened, with the one figure that decided it and what would change it.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from forecast_skill.db.policy import Policy
from forecast_skill.judging.blocks import t_bound
from forecast_skill.judging.figures import Figures, Inverted, Stuck
from forecast_skill.results import MEMBERS, OUT

_RIVAL_AND_GROUPS = {
    "questions": ("the known base rate", "days of forecasts and of resolutions"),
    "resolved origins": ("the random walk", "blocks of origins"),
}
# Of the steady rules.
_BAND = 0.5  # In standard errors, on either side of zero.
_EVIDENCE_TO_RETIRE = 4
_GROUPS_FOR_PROMOTION = 20


@dataclass(frozen=True)
class Verdict:
    """A standing with its reason, and the state that the next check starts from."""

    standing: str | None = None
    reason: str = ""
    final: bool = False
    window_fired: bool = False
    #: How far below zero a member's skill may fall before it is out.
    tolerance: float = 0.0

    @property
    def is_member(self) -> bool:
        return self.standing in MEMBERS

    @property
    def is_out(self) -> bool:
        return self.standing in OUT

    def differs_from(self, other: "Verdict") -> bool:
        return (self.standing, self.final) != (other.standing, other.final)


class _Words(NamedTuple):
    overall: str
    last: str
    #: What the evidence is against, and what the window is.
    rival: str
    recent_rival: str
    groups: str


class _Cause(NamedTuple):
    """Why a source is out, and for how long."""

    figure: str
    outlook: str

    def __str__(self) -> str:
        return f"{self.figure}; {self.outlook}"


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
    if n < policy.min_questions or skill is None:
        # Left unranked, it would be admitted, or keep the place of the version before it.
        if (is_successor or policy.newcomers == "admit") and (broken := _breakdown(figures)):
            return Verdict("shadow", str(broken))
        reason = f"{n} of the {policy.min_questions} {unit} needed for a verdict"
        if n >= policy.min_questions:
            reason = f"no skill over {n} {unit}: the reference is perfect; judged once it errs"
        return Verdict("unranked", reason)

    rival, groups = _RIVAL_AND_GROUPS.get(unit, _RIVAL_AND_GROUPS["questions"])
    words = _Words(
        overall=f"skill {_signed(skill)} over {n} {unit}",
        last=f"the last {policy.window_size}",
        rival=rival,
        recent_rival="the reference" if figures.behind_known is None else rival,
        groups=groups,
    )
    table = _steady if policy.rules == "steady" else _literal
    return table(figures, before, policy, words)


def _literal(figures: Figures, before: Verdict, policy: Policy, words: _Words) -> Verdict:
    whole, window = figures.record, figures.window
    still_behind = window.negative if figures.behind_known is None else figures.behind_known

    def retired(rule: str, figure: str, condition: str) -> Verdict:
        final = _is_final(figures, policy)
        if final and policy.final == "with_evidence":
            figure = _evidence(figures, words)
        outlook = _for_good(policy) if final else f"retired while {condition}"
        return Verdict("retired", f"{rule} rule: {figure}; {outlook}", final, rule == "window")

    interval = f"its {policy.confidence * 100:g}% interval"
    if window.skill is not None and window.surely_negative:
        figure = f"skill {_signed(window.skill)} over {words.last}"
        return retired("window", figure, f"{interval} is below zero")
    if before.window_fired and still_behind:
        return retired("window", "it fired earlier", f"{words.last} trail {words.recent_rival}")
    if whole.negative and figures.n >= policy.retire_after:
        return retired("record", words.overall, "that is negative")

    if whole.negative:
        standing, outlook = "shadow", f"retired if still negative at {policy.retire_after}"
    elif figures.promotion_waits:
        standing, outlook = "probation", figures.promotion_waits
    elif whole.surely_positive:
        standing, outlook = "promoted", f"promoted while {interval} is above zero"
    else:
        standing, outlook = "probation", f"on probation while {interval} includes zero"
    return Verdict(standing, f"{words.overall}; {outlook}")


def _steady(figures: Figures, before: Verdict, policy: Policy, words: _Words) -> Verdict:
    """Each way in is harder than staying in, and each way out harder than staying out."""
    whole, lately = figures.record, figures.lately
    skill, band = whole.skill or 0.0, _BAND * whole.error
    # What starts a change is tested every night, so it takes a tenth of the usual chance.
    strict = 1 - (1 - policy.confidence) / 10
    by_chance = 0 if before.window_fired else NormalDist().inv_cdf((1 + strict) / 2) * lately.error
    fired = lately.skill is not None and lately.skill < -by_chance

    def out(cause: _Cause, *, retired: bool = before.standing == "retired") -> Verdict:
        final = retired and _is_final(figures, policy)
        reason = cause._replace(outlook=_for_good(policy)) if final else cause
        return Verdict("retired" if retired else "shadow", str(reason), final, fired)

    def member(standing: str, outlook: str) -> Verdict:
        return Verdict(standing, f"{words.overall}; {outlook}", tolerance=band)

    if (figures.evidence or 0) >= _EVIDENCE_TO_RETIRE:
        outlook = f"retired while that is {_EVIDENCE_TO_RETIRE} or more"
        if policy.final == "with_evidence":
            outlook += f", final at {_evidence_for_final(policy):g}"
        return out(_Cause(_evidence(figures, words), outlook), retired=True)
    if broken := _breakdown(figures):
        return out(broken)
    if fired:
        against = f"against {words.recent_rival} over {words.last}"
        figure = f"skill {_signed(lately.skill or 0)} {against}"
        return out(_Cause(figure, "out while that is negative"))
    if skill < (-band if before.is_member else band if before.is_out else 0):
        return out(_Cause(words.overall, f"out while that is below {_signed(band)}"))

    if whole.groups < _GROUPS_FOR_PROMOTION:
        needs = f"{_GROUPS_FOR_PROMOTION} {words.groups}"
        return member("probation", f"promotion needs {needs}, and it has {whole.groups}")
    to_stay, to_enter = (
        t_bound(confidence, whole.groups - 1) * whole.error
        for confidence in (policy.confidence, strict)
    )
    if skill > (to_stay if before.standing == "promoted" else to_enter):
        return member("promoted", f"promoted while it stays above {_signed(to_stay)}")
    return member("probation", f"promoted above {_signed(to_enter)}, out below {_signed(-band)}")


def _breakdown(figures: Figures) -> _Cause | None:
    match figures.breakdown:
        case Stuck(probability, questions):
            figure = f"stuck: it said {probability:g} on its last {questions} questions"
            return _Cause(figure, "out while it repeats that")
        case Inverted(correlation):
            figure = f"inverted: its latest forecasts correlate {correlation:+.2f} with the others'"
            return _Cause(figure, "out while that is negative")
    return None


def _is_final(figures: Figures, policy: Policy) -> bool:
    """Whether a retirement is."""
    if policy.final != "with_evidence":
        return policy.final == "always"
    return (figures.evidence or 0) >= _evidence_for_final(policy)


def _evidence_for_final(policy: Policy) -> float:
    return 1 / (1 - policy.confidence)


def _evidence(figures: Figures, words: _Words) -> str:
    return f"evidence {figures.evidence:.3g} that it is worse than {words.rival}"


def _for_good(policy: Policy) -> str:
    return f"final{' by policy' if policy.final == 'always' else ''} until `source reinstate`"


def _signed(skill: float) -> str:
    """Three decimals, or one digit of a skill so small that they would show a negative zero."""
    if skill == 0:
        return "0.000"
    return f"{skill:+.3f}" if abs(skill) >= 0.0005 else f"{skill:+.1g}"

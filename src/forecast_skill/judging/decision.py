"""The two tables of standing: pure functions from figures and the state so far to a verdict.

A reason says what happened, with the one figure that decided it and what would change it.
"""

from dataclasses import dataclass
from statistics import NormalDist

from forecast_skill.judging.blocks import t_bound
from forecast_skill.judging.figures import Figures, Inverted, Stuck
from forecast_skill.policy import Policy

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
        return self.standing in ("probation", "promoted")

    @property
    def is_out(self) -> bool:
        return self.standing in ("shadow", "retired")

    def differs_from(self, other: "Verdict") -> bool:
        return (self.standing, self.final) != (other.standing, other.final)


@dataclass(frozen=True)
class _Words:
    overall: str
    last: str
    rival: str
    groups: str


def decide(
    figures: Figures,
    before: Verdict,
    policy: Policy,
    *,
    is_reference: bool = False,
    unit: str = "questions",
) -> Verdict:
    """The first rule that matches wins."""
    n, skill = figures.n, figures.record.skill
    if is_reference:
        return Verdict("reference", "registered as a reference: scored, never judged")
    if before.final:
        return Verdict("retired", before.reason, True, before.window_fired)
    if n < policy.min_questions:
        return Verdict("unranked", f"{n} of the {policy.min_questions} {unit} needed for a verdict")
    if skill is None:
        reason = f"no skill over {n} {unit}: the reference is perfect on them; judged once it errs"
        return Verdict("unranked", reason)

    of_questions = unit == "questions"
    words = _Words(
        overall=f"skill {_signed(skill)} over {n} {unit}",
        last=f"the last {policy.window_size}",
        rival="the known base rate" if of_questions else "the random walk",
        groups="days of forecasts and of resolutions" if of_questions else "blocks of origins",
    )
    table = _steady if policy.rules == "steady" else _literal
    return table(figures, before, policy, words)


def _literal(figures: Figures, before: Verdict, policy: Policy, words: _Words) -> Verdict:
    whole, window = figures.record, figures.window
    rival = "the reference" if figures.behind_known is None else words.rival
    still_behind = window.negative if figures.behind_known is None else figures.behind_known
    way_back = f"back once those match {rival}" + ", and its record too" * whole.negative

    def retired(rule: str, cause: str, outlook: str, *, window_fired: bool) -> Verdict:
        if not _is_final(figures, policy):
            return Verdict("retired", f"{rule}: {cause}; {outlook}", False, window_fired)
        if policy.final == "with_evidence":
            cause = _evidence(figures, words)
        return Verdict("retired", _for_good(f"{rule}: {cause}", policy), True, window_fired)

    if window.skill is not None and window.surely_negative:
        cause = f"skill {_signed(window.skill)} over {words.last}"
        return retired("window rule", cause, way_back, window_fired=True)
    if before.window_fired and still_behind:
        cause = f"it fired earlier, and {words.last} still trail"
        return retired("window rule", cause, way_back, window_fired=True)
    if whole.negative and figures.n >= policy.retire_after:
        outlook = "back once that reaches zero"
        return retired("record rule", words.overall, outlook, window_fired=False)

    interval = f"its {policy.confidence * 100:g}% interval"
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

    out = _breakdown(figures)
    if not out and fired:
        cause = f"skill {_signed(lately.skill or 0)} against {words.rival} over {words.last}"
        out = cause, "out until that reaches zero"
    if not out and skill < band * (before.is_out - before.is_member):
        out = words.overall, f"out until it reaches {_signed(band)}"

    if (figures.evidence or 0) >= _EVIDENCE_TO_RETIRE:
        outlook = f"retired until that falls below {_EVIDENCE_TO_RETIRE}"
        if policy.final == "with_evidence":
            outlook += f", and final at {_evidence_for_final(policy):g}"
        standing, out = "retired", (_evidence(figures, words), outlook)
    else:
        standing = "retired" if before.standing == "retired" else "shadow"
    if out:
        final = standing == "retired" and _is_final(figures, policy)
        reason = _for_good(out[0], policy) if final else "; ".join(out)
        return Verdict(standing, reason, final, fired)

    def member(standing: str, outlook: str) -> Verdict:
        return Verdict(standing, f"{words.overall}; {outlook}", tolerance=band)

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


def _breakdown(figures: Figures) -> tuple[str, str] | None:
    match figures.breakdown:
        case Stuck(probability, questions):
            cause = f"stuck: it said {probability:g} on its last {questions} questions"
            return cause, "out until it says something else"
        case Inverted(correlation):
            cause = f"inverted: its latest forecasts correlate {correlation:+.2f} with the others'"
            return cause, "out until that reaches zero"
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


def _for_good(cause: str, policy: Policy) -> str:
    how = " by policy" if policy.final == "always" else ""
    return f"{cause}; final{how} until `source reinstate`"


def _signed(skill: float) -> str:
    """Three decimals, or one digit of a skill so small that they would show a negative zero."""
    if skill == 0:
        return "0.000"
    return f"{skill:+.3f}" if abs(skill) >= 0.0005 else f"{skill:+.1g}"

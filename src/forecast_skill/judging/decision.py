"""The table of standing: a pure function from figures and the state so far to a verdict."""

from dataclasses import replace

from forecast_skill.db.policy import Policy
from forecast_skill.judging.figures import Figures
from forecast_skill.judging.verdict import Grounds, Verdict
from forecast_skill.judging.wording import REFERENCE, Wording


def decide(
    figures: Figures,
    before: Verdict,
    policy: Policy,
    *,
    is_reference: bool = False,
    is_series: bool = False,
    is_successor: bool = False,
) -> Verdict:
    """The first rule that matches wins."""
    if is_reference:
        return Verdict("reference", REFERENCE)
    if before.final:
        return replace(before, standing="retired", member_n=0, is_broken=False)
    member_n = min(before.member_n, figures.n) if policy.is_steady else 0
    grounds = Grounds.of(figures, member_n, policy)

    is_shown_worse = not is_series and _is_shown_worse(figures, policy)
    if figures.n >= policy.min_questions and (grounds.skill is not None or is_shown_worse):
        verdict = _ranked(figures, grounds, replace(before, member_n=member_n), policy)
    elif figures.breakdown and (is_successor or policy.newcomers == "admit"):
        # Left unranked, it would be admitted, or keep the place of the version before it.
        verdict = Verdict("shadow", cause=figures.breakdown.cause)
    else:
        verdict = Verdict("unranked")

    if verdict.standing != "shadow" or figures.n < policy.min_questions:
        grounds = grounds._replace(deadline=None)
    reason = Wording(grounds, policy, is_series, figures.single_round).of(verdict)
    return replace(verdict, reason=reason, grounds=grounds)


def _ranked(figures: Figures, grounds: Grounds, before: Verdict, policy: Policy) -> Verdict:
    """Under the steady rules, each way in is harder than staying in, and so is each way out.

    The literal rules are the same with no band, no allowance and no memory of membership.
    """
    whole, steady, window = figures.record, policy.is_steady, _is_window_out(figures, before)

    def out(cause: str, *, retire: bool = False) -> Verdict:
        retire = (retire or (steady and before.standing == "retired")) and not figures.single_round
        final = retire and _is_final(figures, policy)
        return Verdict(
            "retired" if retire else "shadow",
            final=final,
            window_fired=window,
            member_n=before.member_n,
            cause="evidence" if final and policy.final == "with_evidence" else cause,
        )

    bar = -grounds.band if before.is_member else grounds.band if before.is_out else 0
    is_behind = (whole.skill or 0) < bar
    if _is_shown_worse(figures, policy):
        return out("evidence", retire=True)
    if window and policy.retire_after and (whole.negative or not steady):
        return out("window", retire=True)
    if is_behind and grounds.deadline is not None and grounds.deadline <= figures.n:
        return out("record", retire=True)
    if figures.breakdown:
        return out(figures.breakdown.cause)
    if window or is_behind:
        return out("window" if window else "record")

    low = whole.low if before.standing == "promoted" else whole.nightly_low
    is_promoted = (low or 0) > 0 and not figures.too_few_rounds
    return Verdict("promoted" if is_promoted else "probation", member_n=figures.n)


def _is_shown_worse(figures: Figures, policy: Policy) -> bool:
    """Whether its evidence retires it. That needs no skill, which a perfect base rate rules out."""
    return policy.retires_on_evidence and (figures.evidence or 0) >= policy.retire_evidence


def _is_window_out(figures: Figures, before: Verdict) -> bool:
    """A source that the window has put out stays out until its window is no longer behind."""
    is_behind = figures.lately.negative if figures.behind_known is None else figures.behind_known
    return figures.lately.surely_negative or (before.window_fired and is_behind)


def _is_final(figures: Figures, policy: Policy) -> bool:
    """Whether a retirement is."""
    if policy.final != "with_evidence":
        return policy.final == "always"
    return (figures.evidence or 0) >= policy.final_evidence

"""A night's judgements as a check tells them, and as it stores them."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from datetime import datetime
from typing import Any

from forecast_skill.db.database import as_json
from forecast_skill.db.policy import Policy
from forecast_skill.judging.night import Judgement
from forecast_skill.judging.subject import State, Subject, listing_order
from forecast_skill.judging.verdict import Reason
from forecast_skill.judging.versions import Versions
from forecast_skill.results import Standing
from forecast_skill.text import visible_name

_LATE = "It has late answers, and may have known their outcomes: see `explain`."
_FROM_THE_SERVER = ("from_standing", "changed", "pinned", "in_ensemble", "checked_at")


def standings_of(
    judged: Mapping[Subject, Judgement],
    states: Mapping[Subject, State],
    versions: Versions,
    policy: Policy,
    now: datetime,
    late: Collection[str],
) -> dict[Subject, Standing]:
    """`late` has the names of the sources that the probe late_answers warns of."""
    after = _after(judged, states)
    seats = versions.seats(after, policy)
    standings = {}
    for subject in sorted(judged, key=listing_order):
        before, verdict, figures = states[subject], judged[subject].verdict, judged[subject].figures
        reason = _with_its_place(subject, after[subject], seats.get(subject), versions)
        if subject.forecaster in late and not (subject.is_series or verdict.final):
            reason = reason.adding(_LATE)
        standings[subject] = Standing(
            forecaster=subject.forecaster,
            series=subject.series,
            from_standing=before.verdict.standing,
            standing=verdict.standing,
            changed=verdict.differs_from(before.verdict),
            final=verdict.final,
            pinned=before.pinned,
            in_ensemble=subject in seats,
            reason=str(reason),
            n=figures.n,
            skill=figures.record.skill,
            skill_low=figures.record.low,
            skill_high=figures.record.high,
            window_skill=figures.window.skill,
            window_low=figures.window.low,
            window_high=figures.window.high,
            evidence=figures.evidence,
            checked_at=now,
            cause=verdict.cause,
        )
    return standings


def _with_its_place(
    subject: Subject, state: State, holder: Subject | None, versions: Versions
) -> Reason:
    """The reason, reworded where a version, a pin or the policy decides whether it is heard.

    The holder is the version whose place in the ensemble the subject has, if it has any.
    """
    verdict, reason = state.verdict, state.verdict.reason
    if verdict.final:
        return reason
    if (newest := versions.newest(subject.forecaster)) != subject.forecaster:
        return Reason(reason.found, f"It has been replaced by {visible_name(newest)}.")
    if holder is None or verdict.is_member:
        return reason
    if state.pinned:
        return reason._replace(follows="It is in the ensemble all the same, as it is pinned.")
    if verdict.is_out:
        follows = 'It is heard all the same, as the policy has heard = "everyone".'
        return reason._replace(follows=follows)
    if holder != subject:
        return reason._replace(follows="Until then it has the place of the version before it.")
    return reason


def heard(
    judged: Mapping[Subject, Judgement],
    states: Mapping[Subject, State],
    versions: Versions,
    policy: Policy,
) -> list[str]:
    """Whose forecasts of questions can make a figure, once these judgements are stored."""
    references = (subject for subject, state in states.items() if state.is_reference)
    seated = versions.seated(_after(judged, states), policy)
    return [subject.forecaster for subject in (*seated, *references) if not subject.is_series]


def _after(
    judged: Mapping[Subject, Judgement], states: Mapping[Subject, State]
) -> dict[Subject, State]:
    return {key: states[key]._replace(verdict=each.verdict) for key, each in judged.items()}


def as_stored(
    standings: Mapping[Subject, Standing],
    judged: Mapping[Subject, Judgement],
    states: Mapping[Subject, State],
) -> str:
    """As JSON. Encoding all at once would take many times the memory of the result."""
    told = [field.name for field in fields(Standing) if field.name not in _FROM_THE_SERVER]
    rows = (
        {name: getattr(standing, name) for name in told} | _kept(judged[key], states[key])
        for key, standing in standings.items()
    )
    return f"[{','.join(map(as_json, rows))}]"


def _kept(now: Judgement, state: State) -> dict[str, Any]:
    """What is stored beside a standing, for the ensemble, health and the next check."""
    final_n, final_loss, grounds = None, None, now.verdict.grounds
    if now.verdict.final and state.verdict.final:
        final_n, final_loss = state.final_n, state.final_loss
    elif now.verdict.final:
        final_n, final_loss = now.figures.n, now.figures.loss
    return {
        "merit": now.figures.merit,
        "window_fired": now.verdict.window_fired,
        "member_n": now.verdict.member_n,
        "tolerance": now.verdict.tolerance,
        "is_broken": now.verdict.is_broken,
        "mendable": now.verdict.mendable,
        "grounds": grounds and grounds.known(),
        "final_n": final_n,
        "final_loss": final_loss,
    }

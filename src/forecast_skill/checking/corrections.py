"""What a verdict says of a source that is out, and that a correction would mend."""

import math
from collections.abc import Mapping
from dataclasses import replace

from forecast_skill.db.database import Database, as_json
from forecast_skill.db.policy import Policy
from forecast_skill.judging.night import Judgement
from forecast_skill.judging.subject import State, Subject
from forecast_skill.results import FAULTS

_NOTE = "It {}, and a correction would raise its skill: see `explain`."
# Fitting every such source every night would take longer than the rest of a check.
_GROWTH_FOR_A_NEW_LOOK = 1.1

_AT_THE_LAST_CHECK = """
    SELECT forecaster, n FROM skill._verdicts
    WHERE NOT is_series AND grounds IS NOT NULL AND to_jsonb(skill._amended_policy(%s))
        = (SELECT policy FROM skill.check_run ORDER BY id DESC LIMIT 1)"""
_MENDED = """
    SELECT forecaster, mendable
    FROM skill._recalibrations(jsonb_populate_record(NULL::skill.policy, %s), %s)"""


def with_corrections(
    database: Database,
    judged: Mapping[Subject, Judgement],
    states: Mapping[Subject, State],
    policy: Policy,
) -> dict[Subject, Judgement]:
    """The judgements whose reasons gain a note on a correction.

    A source is looked at when its standing or the policy changes, and as its record grows.
    """
    poor = {key: now for key, now in judged.items() if _is_poor(key, now, states[key], policy)}
    if not poor:
        return {}
    given = as_json(vars(policy))
    sizes = dict(database.connection.execute(_AT_THE_LAST_CHECK, [given]))
    due = {
        key.forecaster
        for key, now in poor.items()
        if not states[key].verdict.final
        and (
            now.verdict.differs_from(states[key].verdict)
            or _step(now.figures.n) != _step(sizes.get(key.forecaster))
        )
    }
    mended = dict(database.connection.execute(_MENDED, [given, list(due)])) if due else {}

    changed = {}
    for key, now in poor.items():
        before = states[key].verdict
        fault = mended.get(key.forecaster) if key.forecaster in due else before.mendable
        # A final retirement keeps the reason that it was given.
        if fault and not (before.final and now.verdict.final):
            reason = now.verdict.reason.adding(_NOTE.format(FAULTS[fault]))
            changed[key] = replace(now, verdict=replace(now.verdict, reason=reason, mendable=fault))
    return changed


def _is_poor(subject: Subject, now: Judgement, state: State, policy: Policy) -> bool:
    """Whether its skill keeps it out, rather than a breakdown, a recent drop or an operator."""
    record, verdict = now.figures.record, now.verdict
    if subject.is_series or verdict.is_broken or state.is_retired_by_hand or record.skill is None:
        return False
    return verdict.is_out and record.skill <= policy.band * record.error


def _step(questions: int | None) -> int | None:
    return int(math.log(questions, _GROWTH_FOR_A_NEW_LOOK)) if questions else None

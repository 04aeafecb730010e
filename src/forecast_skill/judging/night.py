"""Judging one night: from records and the state so far to verdicts. It needs no database."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.judging.choices import base_rate_losses, by_result
from forecast_skill.judging.decision import decide
from forecast_skill.judging.figures import Breakdown, Figures
from forecast_skill.judging.questions import Questions, figures_of
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import State, Subject
from forecast_skill.judging.twins import base_rate
from forecast_skill.judging.verdict import Verdict
from forecast_skill.results import LIFTED

#: All that one subject is judged on, oldest first.
Record = Questions | Series


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict = field(default_factory=lambda: Verdict("unranked"))
    figures: Figures = field(default_factory=Figures)


def judge_night(
    records: Mapping[Subject, Record],
    states: Mapping[Subject, State],
    breakdown_of: Callable[[Subject], Breakdown | None],
    policy: Policy,
) -> dict[Subject, Judgement]:
    """Under `pooled`, the records must be everyone's. Breakdowns are asked for last."""
    if policy.reference == "pooled":
        records = {**records, **_pooled(_on_questions(records), policy)}
    records = {
        key: each.fresh() if states[key].reinstated else each for key, each in records.items()
    }
    on_questions = _on_questions(records)
    measured = dict(zip(on_questions, figures_of(list(on_questions.values()), policy), strict=True))
    measured |= {key: records[key].figures(policy) for key in records.keys() - on_questions}

    judged, never_final = {}, replace(policy, final="never")
    for subject, record in records.items():
        state, figures = states[subject], measured[subject]
        if policy.is_steady and (breakdown := breakdown_of(subject)):
            figures = replace(figures, breakdown=breakdown)
        is_lifted = _has_lost_its_grounds(state, record, figures, policy)
        verdict = decide(
            figures,
            Verdict() if is_lifted else state.verdict,
            never_final if state.pinned else policy,
            is_reference=state.is_reference,
            is_series=isinstance(record, Series),
            is_successor=state.is_successor,
        )
        if is_lifted:
            verdict = replace(verdict, reason=verdict.reason.adding(LIFTED))
        if figures.breakdown:
            verdict = replace(verdict, is_broken=True)
        judged[subject] = Judgement(verdict, figures)
    return judged


def _has_lost_its_grounds(state: State, record: Record, now: Figures, policy: Policy) -> bool:
    """Whether the rows behind a check's final retirement score otherwise now, and undo it.

    A source that has merely improved stays retired, as does one whose rows are gone.
    """
    if state.final_n is None or state.final_loss is None or now.n < policy.min_questions:
        return False
    then = record.first(state.final_n).figures(policy)
    if math.isclose(then.loss, state.final_loss):
        return False
    before = Verdict(window_fired=state.verdict.window_fired)
    return not any(decide(figures, before, policy).final for figures in (then, now))


def _on_questions(records: Mapping[Subject, Record]) -> dict[Subject, Questions]:
    return {key: record for key, record in records.items() if isinstance(record, Questions)}


def _pooled(pool: Mapping[Subject, Questions], policy: Policy) -> dict[Subject, Questions]:
    if not pool:
        return {}
    plain = [record.yes_or_no for record in pool.values()]
    outcomes = np.concatenate([record.outcome for record in plain])
    rate = base_rate(outcomes, np.concatenate([record.covered for record in plain]))
    chosen, weight = map(np.concatenate, zip(*(r.chosen for r in pool.values()), strict=True))
    losses = by_result(chosen["result"], base_rate_losses(chosen, weight, policy.min_questions))
    return {
        key: replace(record, pooled_rate=rate, pooled_losses=losses) for key, record in pool.items()
    }

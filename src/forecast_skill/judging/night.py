"""Judging one night: from records and the state so far to verdicts. It needs no database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.judging.choices import base_rate_losses, by_answer
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Breakdown, Figures
from forecast_skill.judging.questions import Questions, figures_of
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import State, Subject
from forecast_skill.judging.twins import base_rate

#: All that one subject is judged on, oldest first.
Record = Questions | Series


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict = field(default_factory=lambda: Verdict("unranked"))
    figures: Figures = field(default_factory=Figures)
    #: As it was judged: with any pool's rates, and from any reinstatement on.
    record: Record | None = None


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

    judged = {}
    for subject, record in records.items():
        state, figures = states[subject], measured[subject]
        if policy.rules == "steady" and (breakdown := breakdown_of(subject)):
            figures = replace(figures, breakdown=breakdown)
        verdict = decide(
            figures,
            state.verdict,
            policy,
            is_reference=state.is_reference,
            unit=record.unit,
            is_successor=state.is_successor,
        )
        judged[subject] = Judgement(verdict, figures, record)
    return judged


def _on_questions(records: Mapping[Subject, Record]) -> dict[Subject, Questions]:
    return {key: record for key, record in records.items() if isinstance(record, Questions)}


def _pooled(pool: Mapping[Subject, Questions], policy: Policy) -> dict[Subject, Questions]:
    if not pool:
        return {}
    rate = base_rate(*(record.yes_or_no for record in pool.values()))
    chosen = np.concatenate([record.chosen for record in pool.values()])
    losses = by_answer(chosen["answer"], base_rate_losses(chosen, policy.min_questions))
    return {
        key: replace(record, pooled_rate=rate, pooled_losses=losses) for key, record in pool.items()
    }

"""Standings night by night, from records in memory."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forecast_skill.judging.clock import DAY, NEVER, Times
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Figures
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.records import Record
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import Subject, listing_order
from forecast_skill.judging.twins import base_rate
from forecast_skill.policy import Policy


class QuestionHistory:
    """A source's scored questions, and the spans for which any of its rows was open."""

    def __init__(self, questions: Questions, opened: Times, closed: Times) -> None:
        self.questions = questions
        order = np.argsort(closed)
        self._closed = closed[order]
        self._first_open = np.minimum.accumulate(np.append(opened[order], NEVER)[::-1])[::-1]

    def resolution_times(self) -> Times:
        return np.concatenate([self.questions.resolved_at, self._closed[self._closed < NEVER]])

    def before(self, time: int) -> Questions:
        known = self.questions.first(int(np.searchsorted(self.questions.resolved_at, time)))
        first_open = self._first_open[np.searchsorted(self._closed, time)]
        return replace(known, first_open=int(first_open))


History = QuestionHistory | Series


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict = field(default_factory=lambda: Verdict("unranked"))
    figures: Figures = field(default_factory=Figures)


@dataclass(frozen=True)
class Night:
    """The check at the end of a UTC day."""

    day: int
    #: Where everyone stands after it.
    standings: Mapping[Subject, Judgement]
    #: The verdicts that it overturned.
    overturned: Mapping[Subject, Verdict]


def schedule(histories: Mapping[Subject, History]) -> dict[int, list[Subject]]:
    """Who has a resolution on each day, in order. On other days a check would change nothing."""
    days: dict[int, list[Subject]] = {}
    for subject in sorted(histories, key=listing_order):
        for day in np.unique(histories[subject].resolution_times() // DAY).tolist():
            days.setdefault(day, []).append(subject)
    return dict(sorted(days.items()))


def judge_nightly(
    histories: Mapping[Subject, History],
    days: Mapping[int, list[Subject]],
    policy: Policy,
    references: Collection[str] = (),
) -> Iterator[Night]:
    standings = {Subject(*pair): Judgement() for pair in histories}
    on_questions = [key for key, history in histories.items() if not isinstance(history, Series)]
    pool = on_questions if policy.reference == "pooled" else []
    for day, subjects in days.items():
        end = (day + 1) * DAY
        # Anyone's resolution moves the pooled rate, and with it everyone's skill.
        records = {Subject(*pair): histories[pair].before(end) for pair in [*subjects, *pool]}
        overturned = {}
        for subject, record in (_pooled(records) if pool else records).items():
            before, figures = standings[subject].verdict, record.figures(policy)
            is_reference = subject.forecaster in references
            verdict = decide(figures, before, policy, is_reference=is_reference, unit=record.unit)
            standings[subject] = Judgement(verdict, figures)
            if verdict.differs_from(before):
                overturned[subject] = before
        yield Night(day, dict(standings), overturned)


def _pooled(records: Mapping[Subject, Record]) -> dict[Subject, Record]:
    pool = {key: record for key, record in records.items() if isinstance(record, Questions)}
    rate = base_rate(*(record.outcome for record in pool.values()))
    return {**records, **{key: replace(record, pooled_rate=rate) for key, record in pool.items()}}

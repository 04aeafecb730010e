"""Standings night by night, from records in memory."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.history.breakdowns import Timeline
from forecast_skill.judging.choices import base_rate_losses, by_answer
from forecast_skill.judging.clock import DAY, NEVER, Times
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Breakdown, Figures
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.records import Record, figures_of
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import Subject, listing_order
from forecast_skill.judging.twins import base_rate


class QuestionHistory:
    """A source's scored questions, the spans for which its rows were open, and its breakdowns."""

    def __init__(
        self, questions: Questions, opened: Times, closed: Times, breakdowns: Timeline
    ) -> None:
        self.questions = questions
        self._turned = [day * DAY for day, _ in breakdowns]
        self._breakdowns = [None, *(breakdown for _, breakdown in breakdowns)]
        order = np.argsort(closed)
        self._closed = closed[order]
        self._first_open = np.minimum.accumulate(np.append(opened[order], NEVER)[::-1])[::-1]

    def resolution_times(self) -> Times:
        """And those at which it broke or mended, which call for a check as well."""
        closed, turned = self._closed[self._closed < NEVER], np.array(self._turned, np.int64)
        return np.concatenate([self.questions.resolved_at, closed, turned])

    def before(self, time: int) -> Questions:
        known = self.questions.first(int(np.searchsorted(self.questions.resolved_at, time)))
        first_open = self._first_open[np.searchsorted(self._closed, time)]
        return replace(known, first_open=int(first_open))

    def breakdown_before(self, time: int) -> Breakdown | None:
        return self._breakdowns[bisect_left(self._turned, time)]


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
    """Who has news on each day, in order. On other days a check would change nothing."""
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
    successors: Collection[str] = (),
) -> Iterator[Night]:
    standings = dict.fromkeys(histories, Judgement())
    on_questions = [key for key, history in histories.items() if not isinstance(history, Series)]
    pool = on_questions if policy.reference == "pooled" else []
    for day, subjects in days.items():
        end = (day + 1) * DAY
        # Anyone's resolution moves the pooled rate, and with it everyone's skill.
        records = {subject: histories[subject].before(end) for subject in [*subjects, *pool]}
        records = _pooled(records, policy) if pool else records
        measured = figures_of(list(records.values()), policy)
        overturned = {}
        for (subject, record), figures in zip(records.items(), measured, strict=True):
            before = standings[subject].verdict
            if isinstance(history := histories[subject], QuestionHistory):
                figures = replace(figures, breakdown=history.breakdown_before(end))
            verdict = decide(
                figures,
                before,
                policy,
                is_reference=subject.forecaster in references,
                unit=record.unit,
                is_successor=subject.forecaster in successors,
            )
            standings[subject] = Judgement(verdict, figures)
            if verdict.differs_from(before):
                overturned[subject] = before
        yield Night(day, dict(standings), overturned)


def _pooled(records: Mapping[Subject, Record], policy: Policy) -> dict[Subject, Record]:
    pool = {key: record for key, record in records.items() if isinstance(record, Questions)}
    rate = base_rate(*(record.yes_or_no for record in pool.values()))
    chosen = np.concatenate([record.chosen for record in pool.values()])
    losses = by_answer(chosen["answer"], base_rate_losses(chosen, policy.min_questions))
    return {**records} | {
        key: replace(record, pooled_rate=rate, pooled_losses=losses) for key, record in pool.items()
    }

"""Standings night by night, from records in memory."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.history.breakdowns import Timeline
from forecast_skill.judging.clock import DAY, NEVER, Times
from forecast_skill.judging.figures import Breakdown
from forecast_skill.judging.night import Judgement, judge_night
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import State, Subject, listing_order
from forecast_skill.judging.verdict import Verdict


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
        return np.concatenate([self.questions.due_at, closed, turned])

    def before(self, time: int) -> Questions:
        is_due = self.questions.due_at < time
        count = int(np.count_nonzero(is_due))
        # A slice copies nothing. It will do unless that time parts the questions of one minute.
        known = self.questions.first(count) if is_due[:count].all() else self.questions[is_due]
        first_open = self._first_open[np.searchsorted(self._closed, time)]
        return replace(known, first_open=int(first_open))

    def breakdown_before(self, time: int) -> Breakdown | None:
        return self._breakdowns[bisect_left(self._turned, time)]


History = QuestionHistory | Series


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
    first_states: Mapping[Subject, State] | None = None,
) -> Iterator[Night]:
    states = dict(first_states or dict.fromkeys(histories, State()))
    standings = dict.fromkeys(histories, Judgement())
    on_questions = {key: own for key, own in histories.items() if isinstance(own, QuestionHistory)}
    # Anyone's resolution moves the pooled rate, and with it everyone's skill.
    pool = list(on_questions) if policy.reference == "pooled" else []
    for day, subjects in days.items():
        end = (day + 1) * DAY
        records = {key: histories[key].before(end) for key in [*subjects, *pool]}
        broken = {
            key: on_questions[key].breakdown_before(end) for key in records if key in on_questions
        }
        overturned = {}
        for subject, now in judge_night(records, states, broken.get, policy).items():
            if now.verdict.differs_from(states[subject].verdict):
                overturned[subject] = states[subject].verdict
            standings[subject], states[subject] = now, states[subject]._replace(verdict=now.verdict)
        yield Night(day, dict(standings), overturned)

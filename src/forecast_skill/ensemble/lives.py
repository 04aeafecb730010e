"""Resolved questions, with every forecast that stood on them and for how long.

Each option of a choice question is a yes/no question here, unless `whole` questions are spoken of.
Times are floats, which hold each microsecond for centuries and cannot overflow.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Panel, Priority, sum_by
from forecast_skill.judging.choices import Choices
from forecast_skill.judging.clock import DAY, SECOND, UNIX_EPOCH, is_dated
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.scored import FORECAST, Rows, Scored
from forecast_skill.judging.versions import Versions

# The year 10000. A forecast's age must be finite.
_END_OF_TIME = 8000 * 365.2425 * DAY


@dataclass(frozen=True)
class Forecasts:
    """In order of question, source and time."""

    question: Indexes
    source: Indexes
    probability: Floats
    made: Floats
    stands_from: Floats
    stands_until: Floats

    def during(self, start: float | Floats, stop: float | Floats) -> "Forecasts":
        """Those that stood in that time, cut to it."""
        (rows,) = np.nonzero((self.stands_from < stop) & (self.stands_until > start))
        start, stop = (np.broadcast_to(time, self.made.shape)[rows] for time in (start, stop))
        kept = Forecasts(*(column[rows] for column in vars(self).values()))
        return replace(
            kept,
            stands_from=np.maximum(kept.stands_from, start),
            stands_until=np.minimum(kept.stands_until, stop),
        )

    def at(self, moments: Moments, options: Indexes) -> Panel:
        """`options` are each question's."""
        first = moments.first_from(self.question, self.stands_from)
        end = moments.first_from(self.question, self.stands_until)
        counts = end - first
        row = np.repeat(np.arange(len(counts)), counts)
        moment = np.arange(len(row)) + (first - (np.cumsum(counts) - counts))[row]
        order = np.argsort(moment, kind="stable")
        row, moment = row[order], moment[order]
        age = (moments.time[moment] - self.made[row]) / DAY
        of_each = options[moments.question]
        return Panel(len(moments), moment, self.source[row], self.probability[row], age, of_each)


class Tails(NamedTuple):
    """The forecasts that stand on after an early resolution, and for what part of a life."""

    whole: Indexes
    source: Indexes
    share: Floats


@dataclass(frozen=True)
class Lives:
    #: The sources. Versions of one are next to each other, newest first, and have the same seat.
    names: list[str]
    seats: Indexes
    #: As in skill._questions, in the order in which they fell due. NaN if unknown.
    opens: Floats
    closes: Floats
    ends: Floats
    due: Floats
    outcome: Flags
    weight: Floats
    forecasts: Forecasts
    #: The number of the whole question that each is, or is an option of.
    whole: Indexes
    choices: Choices
    tails: Tails

    @classmethod
    def of(
        cls, scored: Scored, names: Iterable[str], versions: Versions, *, with_undated: bool = False
    ) -> Self:
        """Of the questions with an id and a forecast by one of those.

        With `with_undated`, those with no resolution time are taken for the oldest.
        """
        names, seats = versions.by_seat(names)
        by_source = [scored.forecasts.get(name, np.empty(0, FORECAST)) for name in names]
        rows = np.frombuffer(b"".join(own.data for own in by_source), FORECAST)
        source = np.repeat(np.arange(len(names)), list(map(len, by_source)))
        is_usable = scored.questions["has_id"] & (with_undated | is_dated(scored.questions["due"]))
        kept = is_usable[rows["question"]]
        rows, source = rows[kept], source[kept]

        (numbers,) = np.nonzero(np.bincount(rows["question"]))
        numbers = numbers[np.argsort(scored.questions["due"][numbers], kind="stable")]
        sizes = scored.questions["choice"]["options"][numbers].clip(min=1)
        whole = np.repeat(np.arange(len(numbers)), sizes)
        first = np.zeros(len(scored.questions), np.intp)
        first[numbers] = np.cumsum(sizes) - sizes
        questions = scored.questions[numbers[whole]]

        place = np.arange(len(whole)) - first[numbers[whole]] + 1
        outcome = np.where(questions["winner"], questions["winner"] == place, questions["outcome"])
        opens, closes = (
            np.where(is_dated(questions[time]), questions[time], np.nan)
            for time in ("opens", "closes")
        )
        ends = np.minimum(questions["ends"], _END_OF_TIME)
        times = opens, closes, ends
        forecasts = _in_order(rows, first[rows["question"]] + rows["place"] - 1, source, ends)
        due = questions["due"].astype(np.float64)
        tails = _tails(scored, names, numbers)
        facts = *times, due, outcome, questions["weight"].astype(np.float64)
        return cls(names, seats, *facts, forecasts, whole, questions["choice"], tails)

    def begins(self, is_heard: Flags) -> Floats:
        """When the first forecast of those sources began to stand; infinity if none did."""
        first, heard = np.full(len(self.due), np.inf), is_heard[self.forecasts.source]
        np.minimum.at(first, self.forecasts.question[heard], self.forecasts.stands_from[heard])
        return np.asarray(np.maximum(first, self.opens))

    def tail(self, is_heard: Flags) -> Floats:
        """Of a mix of those sources: the shortest of theirs, as a part of each life, or 0."""
        shortest, heard = np.full(len(self.due), np.nan), is_heard[self.tails.source]
        np.fmin.at(shortest, self.tails.whole[heard], self.tails.share[heard])
        return np.asarray(np.nan_to_num(shortest[self.whole]))

    def priorities(self, given: Mapping[str, int]) -> Indexes:
        """For each source. One that is not given is not heard."""
        return np.array([given.get(name, Priority.UNHEARD) for name in self.names], np.intp)

    def rescale(self, said: Floats, moments: Moments) -> None:
        """So that the options of a question sum to 1 at each moment."""
        (rows,) = np.nonzero(self.choices["options"][moments.question])
        point = self.whole[moments.question[rows]], moments.time[rows]
        together = Moments.distinct(*point).first_from(*point)
        said[rows] /= sum_by(together, said[rows], 0)[together]

    @property
    def everyone(self) -> Flags:
        return np.ones(len(self.names), np.bool_)

    @property
    def options(self) -> Indexes:
        """How many each is one of; 0 for a yes/no question."""
        return self.choices["options"].astype(np.intp)

    @property
    def part(self) -> Floats:
        """What each one's loss weighs in a score: an option's has half of its question's weight."""
        return np.where(self.options > 0, 0.5, 1) * self.weight

    @property
    def is_timeless(self) -> Flags:
        """Whether each has no life to share out."""
        return np.asarray(np.isnan(self.closes - self.opens))


def _tails(scored: Scored, names: list[str], numbers: Indexes) -> Tails:
    """On the questions with those numbers, which give them their order."""
    place = np.full(len(scored.questions), -1)
    place[numbers] = np.arange(len(numbers))
    none = np.empty(0, np.intp), np.empty(0)
    questions, shares = zip(*(scored.tails.get(name, none) for name in names), none, strict=True)
    whole = place[np.concatenate(questions)]
    source = np.repeat(np.arange(len(shares)), list(map(len, shares)))
    return Tails(*(column[whole >= 0] for column in (whole, source, np.concatenate(shares))))


def _in_order(rows: Rows, question: Indexes, source: Indexes, ends: Floats) -> Forecasts:
    """Each stands until its source's next one, or until it is withdrawn.

    Those without a time stand in turn in the last second before their question ends, and are as
    stale as a forecast of 1970.
    """
    is_undated = ~is_dated(rows["made"])
    turn = np.round(rows["turn"].astype(np.float64) * SECOND)
    since = np.where(is_undated, ends[question] - SECOND + turn, rows["made"])
    order = np.lexsort((since, source, question))
    question, source, since = question[order], source[order], since[order]
    until = np.where(is_dated(rows["withdrawn"]), rows["withdrawn"], np.inf)[order]
    (updated,) = np.nonzero((np.diff(question) == 0) & (np.diff(source) == 0))
    until[updated] = np.minimum(until[updated], since[updated + 1])
    made = np.where(is_undated[order], UNIX_EPOCH, since)
    probability = rows["probability"][order].astype(np.float64)
    return Forecasts(question, source, probability, made, since, until)

"""Resolved questions, with every forecast that stood on them and for how long.

Each option of a choice question is a yes/no question here, unless `whole` questions are spoken of.
Times are floats, which hold each microsecond for centuries and cannot overflow.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import Panel
from forecast_skill.judging.choices import Choices
from forecast_skill.judging.clock import DAY, UNIX_EPOCH, is_dated
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.scored import FORECAST, Rows, Scored
from forecast_skill.judging.versions import Versions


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


@dataclass(frozen=True)
class Lives:
    #: The sources. Versions of one are next to each other, newest first, and have the same seat.
    names: list[str]
    seats: Indexes
    #: Of the questions, in order of resolution.
    opens: Floats
    closes: Floats
    resolves: Floats
    outcome: Flags
    forecasts: Forecasts
    #: The number of the whole question that each is, or is an option of.
    whole: Indexes
    choices: Choices

    @classmethod
    def of(
        cls, scored: Scored, names: Iterable[str], versions: Versions, *, with_undated: bool = False
    ) -> Self:
        """Of the questions with an id, a resolution time, and a forecast by one of those."""
        names = sorted(names, key=lambda name: (versions.newest(name), versions.age(name)))
        seats = np.cumsum([False, *(a != b for a, b in pairwise(map(versions.newest, names)))])
        by_source = [scored.forecasts.get(name, np.empty(0, FORECAST)) for name in names]
        rows = np.frombuffer(b"".join(own.data for own in by_source), FORECAST)
        source = np.repeat(np.arange(len(names)), list(map(len, by_source)))
        is_usable = scored.questions["has_id"] & is_dated(scored.questions["resolves"])
        kept = is_usable[rows["question"]] & (with_undated | is_dated(rows["made"]))
        rows, source = rows[kept], source[kept]

        (numbers,) = np.nonzero(np.bincount(rows["question"]))
        numbers = numbers[np.argsort(scored.questions["resolves"][numbers], kind="stable")]
        sizes = scored.questions["choice"]["options"][numbers].clip(min=1)
        whole = np.repeat(np.arange(len(numbers)), sizes)
        first = np.zeros(len(scored.questions), np.intp)
        first[numbers] = np.cumsum(sizes) - sizes
        questions = scored.questions[numbers[whole]]

        place = np.arange(len(whole)) - first[numbers[whole]] + 1
        outcome = np.where(questions["winner"], questions["winner"] == place, questions["outcome"])
        opens, closes, resolves = (
            np.where(is_dated(questions[time]), questions[time], np.nan)
            for time in ("opens", "closes", "resolves")
        )
        question = first[rows["question"]] + rows["place"] - 1
        forecasts = _in_order(rows, question, source, resolves)
        return cls(
            names, seats, opens, closes, resolves, outcome, forecasts, whole, questions["choice"]
        )

    @property
    def options(self) -> Indexes:
        """How many each is one of; 0 for a yes/no question."""
        return self.choices["options"].astype(np.intp)

    @property
    def part(self) -> Floats:
        """What each one's loss weighs in that of its whole question."""
        return np.where(self.options > 0, 0.5, 1)

    @property
    def ends(self) -> Floats:
        return np.minimum(self.closes, self.resolves)


def _in_order(rows: Rows, question: Indexes, source: Indexes, resolves: Floats) -> Forecasts:
    """Each stands until its source's next one or, failing that, through the resolution."""
    since = np.where(is_dated(rows["made"]), rows["made"], -np.inf)
    order = np.lexsort((since, source, question))
    question, source, since = question[order], source[order], since[order]
    until = np.nextafter(resolves, np.inf)[question]
    (updated,) = np.nonzero((np.diff(question) == 0) & (np.diff(source) == 0))
    until[updated] = since[updated + 1]
    # As in skill._mixes, a forecast without a time is as stale as one from 1970.
    made = np.where(np.isfinite(since), since, UNIX_EPOCH)
    probability = rows["probability"][order].astype(np.float64)
    return Forecasts(question, source, probability, made, since, until)

"""Resolved questions, with every forecast that stood on them and for how long.

Each option of a choice question is a yes/no question here, unless `whole` questions are spoken of.
Times are floats, which hold each microsecond for centuries and cannot overflow.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from forecast_skill.db.database import Database
from forecast_skill.ensemble.panel import Flags, Indexes, Panel
from forecast_skill.judging.choices import CHOICE, Choices
from forecast_skill.judging.clock import DAY, as_time
from forecast_skill.judging.figures import Floats
from forecast_skill.judging.versions import Versions

QUESTION = np.dtype(
    [
        *((time, ">i8") for time in ("opens", "closes", "resolves")),
        ("outcome", "?"),
        ("place", ">i4"),
        ("choice", CHOICE),
    ]
)
FORECAST = np.dtype([("source", ">i4"), ("made", ">i8"), ("probability", ">f8")])
_VERSION_ENDS = """
    SELECT forecaster, timestamptz_send(ended) FROM skill._version_runs() WHERE ended IS NOT NULL"""

#: Each is a question and a time, as one complex number, since NumPy sorts those in that order.
Moments = NDArray[np.complexfloating[Any, Any]]


def moments_of(question: Indexes, time: Floats) -> Moments:
    return question + 1j * time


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

    def changes(self) -> Moments:
        """The moments at which one begins to stand."""
        return np.unique(moments_of(self.question, self.stands_from))

    def at(self, moments: Moments, options: Indexes) -> Panel:
        """The moments must be in order. `options` are each question's."""
        first, end = (
            np.searchsorted(moments, moments_of(self.question, time))
            for time in (self.stands_from, self.stands_until)
        )
        counts = end - first
        row = np.repeat(np.arange(len(counts)), counts)
        moment = np.arange(len(row)) + (first - (np.cumsum(counts) - counts))[row]
        order = np.argsort(moment, kind="stable")
        row, moment = row[order], moment[order]
        age = (moments.imag[moment] - self.made[row]) / DAY
        of_each = options[moments.real.astype(np.intp)]
        return Panel(len(moments), moment, self.source[row], self.probability[row], age, of_each)


@dataclass(frozen=True)
class Lives:
    #: The sources. Versions of one are next to each other, newest first, and have the same seat.
    names: list[str]
    seats: Indexes
    #: When each ended as a version. Past that, only the members' ensembles fall back on it.
    replaced: Floats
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
    def read(cls, database: Database, names: Iterable[str], *, fresh_only: bool) -> Self:
        versions = Versions.read(database)
        names = sorted(names, key=lambda name: (versions.newest(name), versions.age(name)))
        seats = np.cumsum([False, *(a != b for a, b in pairwise(map(versions.newest, names)))])
        ended = {name: as_time(at) for name, at in database.connection.execute(_VERSION_ENDS)}
        replaced = np.array([ended.get(name, np.inf) for name in names], np.float64)

        heads, bodies, counts = bytearray(), bytearray(), []
        query = "SELECT * FROM skill._question_lives(%s::text[], %s)"
        with database.stream(query, [names, fresh_only]) as rows:
            for head, body in rows:
                heads += head
                bodies += body
                counts.append(len(body) // FORECAST.itemsize)

        questions = np.frombuffer(heads, QUESTION)
        opens, closes, resolves = (
            questions[time].astype(np.float64) for time in ("opens", "closes", "resolves")
        )
        forecasts = _forecasts(np.frombuffer(bodies, FORECAST), counts, resolves)
        whole = np.cumsum(questions["place"] == 1) - 1
        outcome, choices = questions["outcome"], questions["choice"]
        return cls(
            names, seats, replaced, opens, closes, resolves, outcome, forecasts, whole, choices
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


def _forecasts(rows: NDArray[np.void], counts: list[int], resolves: Floats) -> Forecasts:
    """Each stands until its source's next one or, failing that, through the resolution."""
    question = np.repeat(np.arange(len(counts)), counts)
    rows = rows[np.lexsort((rows["made"], rows["source"], question))]
    source, made = rows["source"].astype(np.intp), rows["made"].astype(np.float64)
    until = np.nextafter(resolves, np.inf)[question]
    (updated,) = np.nonzero((np.diff(question) == 0) & (np.diff(source) == 0))
    until[updated] = made[updated + 1]
    return Forecasts(question, source, rows["probability"].astype(np.float64), made, made, until)

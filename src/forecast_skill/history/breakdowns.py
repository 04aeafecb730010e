"""When each source was stuck or inverted, from its forecasts as they stood on each day.

These are the twins of skill._symptoms, which can tell only of today.
"""

import math
from bisect import bisect_left, insort
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, islice, takewhile
from operator import attrgetter, itemgetter
from typing import NamedTuple

from forecast_skill.db.database import Database
from forecast_skill.judging.figures import Breakdown, InPercent, Inverted, Stuck

#: From the end of each of these days, oldest first, what was wrong with a source.
Timeline = Sequence[tuple[int, Breakdown | None]]

_HEARD = """
    SELECT
        day - date '2000-01-01', forecaster, version, question_id, probability,
        timezone('UTC', due_at)::date - date '2000-01-01', coalesce(option = winner, outcome)
    -- The planner expects one row to be heard. It cannot loop over a FULL JOIN.
    FROM skill._heard() FULL JOIN skill._outcomes USING (question_id)
    WHERE coalesce(forecaster IS NOT NULL, FALSE)
    ORDER BY forecast_at, row_serial, question_id, row_label, probability"""
_PERCENT_DAYS = "SELECT forecaster, day - date '2000-01-01', is_percent FROM skill._percent_days()"

_RECENT = 25
_RUN, _EARLIER, _SELDOM, _NEAR, _ROUNDING = 20, 25, 0.1, 0.05, 1e-9
_OTHERS, _FREEDOM, _OPPOSED, _AGREED = 3, 9, -0.6, 0.3


class Forecast(NamedTuple):
    """A row of skill._heard, with the day on which its question fell due, and the outcome."""

    day: int
    forecaster: str
    version: str
    question: Hashable | None
    probability: float
    due: int | None = None
    outcome: bool | None = None


class _Moments(NamedTuple):
    """Of the pairs (x, y) of some days, each centred within its day."""

    freedom: float = 0
    xx: float = 0
    yy: float = 0
    xy: float = 0

    @property
    def correlation(self) -> float:
        return self.xy / math.sqrt(self.xx * self.yy) if min(self.xx, self.yy) > 1e-12 else 0.0


class _Crowd(NamedTuple):
    """Those who answered a question, and their latest probabilities, sorted."""

    said: list[float]
    sources: set["_Source"]


def read_timelines(database: Database) -> dict[str, Timeline]:
    with database.stream(_HEARD) as rows:
        found = timelines(map(Forecast._make, rows))
    for name, days in groupby(database.connection.execute(_PERCENT_DAYS), key=itemgetter(0)):
        in_percent = {day: is_percent for _, day, is_percent in days}
        found[name] = list(_overlaid(dict(found.get(name, ())), in_percent))
    return found


def _overlaid(
    broken: dict[int, Breakdown | None], in_percent: dict[int, bool]
) -> Iterator[tuple[int, Breakdown | None]]:
    breakdown, is_percent = None, False
    for day in sorted(broken.keys() | in_percent.keys()):
        breakdown, is_percent = broken.get(day, breakdown), in_percent.get(day, is_percent)
        yield day, InPercent() if is_percent else breakdown


def timelines(forecasts: Iterable[Forecast]) -> dict[str, Timeline]:
    """Of each version that ever broke, from everyone's forecasts, oldest first."""
    found: dict[str, list[tuple[int, Breakdown | None]]] = defaultdict(list)
    before: dict[str, Breakdown | None] = {}
    crowds: dict[Hashable, _Crowd] = defaultdict(lambda: _Crowd([], set()))
    sources: dict[str, _Source] = defaultdict(lambda: _Source(crowds))
    for day, of_the_day in _days(forecasts):
        stirred = set()
        for forecast in of_the_day:
            sources[forecast.forecaster].hear(forecast)
            stirred.add(forecast.question)
        for question in stirred - {None}:
            for source in crowds[question].sources:
                source.reconsider(question)
        now = {source.version: source.breakdown(day) for source in sources.values()}
        for version in before | now:
            if now.get(version) != before.get(version):
                found[version].append((day, now.get(version)))
        before = now
    return dict(found)


def _days(forecasts: Iterable[Forecast]) -> Iterator[tuple[int, list[Forecast]]]:
    """Each day on which a forecast is made or a question falls due, with its forecasts."""
    to_come: set[int] = set()
    for day, group in groupby(forecasts, key=attrgetter("day")):
        yield from ((due, []) for due in sorted(to_come) if due < day)
        yield day, (made := list(group))
        to_come.update(row.due for row in made if row.due is not None)
        to_come = {due for due in to_come if due > day}
    yield from ((due, []) for due in sorted(to_come))


class _Source:
    def __init__(self, crowds: dict[Hashable, _Crowd]) -> None:
        self.version = ""
        self._crowds = crowds
        self._latest: dict[Hashable, Forecast] = {}
        self._recent_days: deque[int] = deque(maxlen=_RECENT)
        #: Of the latest that have a question, by day.
        self._said: dict[int, dict[Hashable, float]] = defaultdict(dict)
        self._moments: dict[int, _Moments | None] = {}

    def hear(self, forecast: Forecast) -> None:
        self.version = forecast.version
        self._recent_days.append(forecast.day)
        if forecast.question is None:
            self._latest[object()] = forecast
            return
        crowd = self._crowds[forecast.question]
        if earlier := self._latest.pop(forecast.question, None):
            del crowd.said[bisect_left(crowd.said, earlier.probability)]
            del self._said[earlier.day][forecast.question]
            self._moments.pop(earlier.day, None)
        insort(crowd.said, forecast.probability)
        crowd.sources.add(self)
        self._latest[forecast.question] = forecast
        self._said[forecast.day][forecast.question] = forecast.probability

    def reconsider(self, question: Hashable) -> None:
        """Once someone has forecast it anew."""
        self._moments.pop(self._latest[question].day, None)

    def breakdown(self, day: int) -> Breakdown | None:
        return self._stuck(day) or self._inverted()

    def _stuck(self, day: int) -> Stuck | None:
        said = map(attrgetter("probability"), reversed(self._latest.values()))
        value, repeats = next(groupby(said))
        run = len(list(repeats))
        if run < _RUN or len(self._latest) - run < _EARLIER:
            return None
        earlier = [row.probability for row in islice(reversed(self._latest.values()), run, None)]
        if earlier.count(value) / len(earlier) >= _SELDOM:
            return None
        jumped = any(abs(other - value) > _NEAR for other in earlier[:_EARLIER])
        echoes = [abs(others - value) <= _NEAR for _, others in self._beside_the_others(_RUN)]
        if not jumped or 2 * sum(echoes) > len(echoes):
            return None
        lead = sum(
            (others - row.outcome) ** 2 - (value - row.outcome) ** 2
            for row, others in self._beside_the_others(run)
            if row.outcome is not None and row.due is not None and row.due <= day
        )
        return None if lead > _ROUNDING else Stuck(value, run)

    def _beside_the_others(self, newest: int) -> Iterator[tuple[Forecast, float]]:
        """Those of so many forecasts that others answered too, each with their median."""
        for row in islice(reversed(self._latest.values()), newest):
            if len(crowd := self._crowds[row.question].said) > 1:
                yield row, _median_without(crowd, row.probability)

    def _inverted(self) -> Inverted | None:
        if not any(self._paired_days(since=self._recent_days[0])):
            return None
        opposed = list(takewhile(lambda window: window[0] < 0, _windows(self._paired_days())))
        starts = {taken for correlation, taken in opposed if correlation <= _OPPOSED}
        if not starts:
            return None
        days, before = list(self._paired_days()), _Moments()
        for start in sorted(starts, reverse=True):
            before = _total([before, *reversed(days[start:])])
            del days[start:]
            if before.freedom >= _FREEDOM and before.correlation >= _AGREED:
                return Inverted(opposed[0][0])
        return None

    def _paired_days(self, since: float = -math.inf) -> Iterator[_Moments]:
        """Those with two pairs or more, newest first."""
        for day in takewhile(lambda day: day >= since, reversed(self._said)):
            if day not in self._moments:
                self._moments[day] = self._pair(self._said[day])
            if moments := self._moments[day]:
                yield moments

    def _pair(self, said: dict[Hashable, float]) -> _Moments | None:
        pairs = [
            (probability, _median_without(crowd, probability))
            for question, probability in said.items()
            if len(crowd := self._crowds[question].said) > _OTHERS
        ]
        if len(pairs) < 2:
            return None
        x, y = map(_centred, zip(*pairs, strict=True))
        return _Moments(len(pairs) - 1, _dot(x, x), _dot(y, y), _dot(x, y))


def _windows(days: Iterable[_Moments]) -> Iterator[tuple[float, int]]:
    """Going back from each day in turn: the correlation, and how many days are not before it."""
    window: deque[_Moments] = deque()
    for taken, day in enumerate(days, 1):
        window.append(day)
        while (moments := _total(window)).freedom >= _FREEDOM:
            yield moments.correlation, taken
            window.popleft()


def _median_without(ordered: list[float], own: float) -> float:
    middle = (len(ordered) - 2) // 2, (len(ordered) - 1) // 2
    low, high = (ordered[index + (own <= ordered[index])] for index in middle)
    return (low + high) / 2


def _total(days: Iterable[_Moments]) -> _Moments:
    return _Moments(*map(sum, zip(*days, strict=True)))


def _centred(values: tuple[float, ...]) -> list[float]:
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def _dot(x: list[float], y: list[float]) -> float:
    return sum(map(float.__mul__, x, y))

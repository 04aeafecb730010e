"""When each source was stuck or inverted, from its forecasts as they stood on each day.

These are the twins of skill._stuck_runs and skill._inversions, which can tell only of today.
"""

import math
from bisect import bisect_left, insort
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from forecast_skill.database import Database
from forecast_skill.judging.figures import Breakdown, Inverted, Stuck

#: From the end of each of these days, oldest first, what was wrong with a source.
Timeline = Sequence[tuple[int, Breakdown | None]]

_HEARD = """
    SELECT day - date '2000-01-01', forecaster, version, question_id, probability
    FROM skill._heard
    ORDER BY forecast_at, row_serial, question_id, row_label, probability"""

_RECENT = 25
_RUN, _EARLIER, _SELDOM, _JUMP = 20, 25, 0.1, 0.05
_OTHERS, _FREEDOM, _OPPOSED, _AGREED = 3, 9, -0.6, 0.3


class Forecast(NamedTuple):
    """A row of skill._heard."""

    day: int
    forecaster: str
    version: str
    question: Hashable | None
    probability: float


class _Moments(NamedTuple):
    """Of the pairs (x, y) of some days, each centred within its day."""

    freedom: float = 0
    xx: float = 0
    yy: float = 0
    xy: float = 0

    @property
    def correlation(self) -> float:
        return self.xy / math.sqrt(self.xx * self.yy) if min(self.xx, self.yy) > 1e-12 else 0.0


def read_timelines(database: Database) -> dict[str, Timeline]:
    with database.stream(_HEARD) as rows:
        return timelines(map(Forecast._make, rows))


def timelines(forecasts: Iterable[Forecast]) -> dict[str, Timeline]:
    """Of each version that ever broke, from everyone's forecasts, oldest first."""
    found: dict[str, list[tuple[int, Breakdown | None]]] = defaultdict(list)
    before: dict[str, Breakdown | None] = {}
    crowds: dict[Hashable, list[float]] = defaultdict(list)
    sources: dict[str, _Source] = defaultdict(lambda: _Source(crowds))
    for day, of_the_day in groupby(forecasts, key=lambda forecast: forecast.day):
        for forecast in of_the_day:
            sources[forecast.forecaster].hear(forecast)
        now = {source.version: source.breakdown() for source in sources.values()}
        for version in before | now:
            if now.get(version) != before.get(version):
                found[version].append((day, now.get(version)))
        before = now
    return dict(found)


class _Source:
    def __init__(self, crowds: dict[Hashable, list[float]]) -> None:
        self.version = ""
        #: Everyone's latest probability on each question, sorted.
        self._crowds = crowds
        self._latest: dict[Hashable, Forecast] = {}
        self._recent_days: deque[int] = deque(maxlen=_RECENT)

    def hear(self, forecast: Forecast) -> None:
        self.version = forecast.version
        self._recent_days.append(forecast.day)
        if forecast.question is None:
            self._latest[object()] = forecast
            return
        crowd = self._crowds[forecast.question]
        if earlier := self._latest.pop(forecast.question, None):
            del crowd[bisect_left(crowd, earlier.probability)]
        insort(crowd, forecast.probability)
        self._latest[forecast.question] = forecast

    def breakdown(self) -> Breakdown | None:
        return self._stuck() or self._inverted()

    def _stuck(self) -> Stuck | None:
        said = map(attrgetter("probability"), reversed(self._latest.values()))
        value, repeats = next(groupby(said))
        run = len(list(repeats))
        if run < _RUN or len(self._latest) - run < _EARLIER:
            return None
        earlier = [row.probability for row in islice(reversed(self._latest.values()), run, None)]
        if earlier.count(value) / len(earlier) >= _SELDOM:
            return None
        jumped = any(abs(other - value) > _JUMP for other in earlier[:_EARLIER])
        return Stuck(value, run) if jumped else None

    def _inverted(self) -> Inverted | None:
        if not any(self._paired_days(since=self._recent_days[0])):
            return None
        opposed = list(takewhile(lambda window: window[0] < 0, _windows(self._paired_days())))
        starts = {taken for correlation, taken in opposed if correlation <= _OPPOSED}
        if not starts:
            return None
        before = _Moments()
        for later, day in reversed(list(enumerate(self._paired_days()))):
            before = _total([before, day])
            if later in starts and before.freedom >= _FREEDOM and before.correlation >= _AGREED:
                return Inverted(opposed[0][0])
        return None

    def _paired_days(self, since: float = -math.inf) -> Iterator[_Moments]:
        """Those with two pairs or more, newest first."""
        forecasts = takewhile(lambda row: row.day >= since, reversed(self._latest.values()))
        for _, of_the_day in groupby(forecasts, key=lambda row: row.day):
            pairs = [
                (row.probability, _median_without(crowd, row.probability))
                for row in of_the_day
                if len(crowd := self._crowds.get(row.question, [])) > _OTHERS
            ]
            if len(pairs) > 1:
                x, y = map(_centred, zip(*pairs, strict=True))
                yield _Moments(len(pairs) - 1, _dot(x, x), _dot(y, y), _dot(x, y))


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

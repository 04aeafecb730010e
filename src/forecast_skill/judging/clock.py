"""Times as PostgreSQL sends them: microseconds since 2000, in 64 bits."""

from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.int64]

SECOND = 1_000_000
MINUTE = 60 * SECOND
DAY = 24 * 60 * MINUTE
# PostgreSQL's -infinity and infinity. A missing time is sent as one of them.
UNDATED = int(np.iinfo(np.int64).min)
NEVER = int(np.iinfo(np.int64).max)

_EPOCH = date(2000, 1, 1)
UNIX_EPOCH = (date(1970, 1, 1) - _EPOCH).days * DAY


def is_dated(times: Times) -> NDArray[np.bool_]:
    return (times > UNDATED) & (times < NEVER)


def by_time(times: Times) -> NDArray[np.intp]:
    """The indexes of those that are dated, earliest first."""
    (dated,) = np.nonzero(is_dated(times))
    return dated[np.argsort(times[dated], kind="stable")]


def as_time(sent: bytes) -> int:
    """From timestamptz_send, which unlike a datetime can hold any time that a host may store."""
    return int.from_bytes(sent, signed=True)


def as_day(day: date) -> int:
    """The time // DAY of a UTC date."""
    return (day - _EPOCH).days


def as_date(day: int) -> date:
    return _EPOCH + timedelta(days=day)

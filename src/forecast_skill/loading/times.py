"""Dates and times, in ISO 8601 or as a spreadsheet writes them."""

import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure
from forecast_skill.loading.cells import BLANKS, BadCell, Convention, Reader
from forecast_skill.loading.request import Request

# Only seconds may have a fraction: fromisoformat would read 09.30 as 0.3 seconds past nine.
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d[T ]\d\d(?::?\d\d(?::?\d\d(?:[.,]\d+)?)?)?(?![\d.,:])")
_WRITTEN = re.compile(
    r"""
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\ )?
    (?P<date>\w.*?)
    (?:
        (?:t|,?\ (?:at\ )?)
        (?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?P<fraction>[.,]\d+)?)?
        \ ?(?:(?P<half>[ap])\.?m\.?)?
        \ ?(?P<utc>z|utc|gmt)?\ ?(?P<offset>[-+]\d\d(?::?\d\d)?)?
    )?
    """,
    re.VERBOSE | re.ASCII,
)
# Besides separators: the end of "4th", and that of "Sept", which strptime does not know.
_BETWEEN_PARTS = re.compile(r"[-/.,]|(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b")
_WAY_OUT = "Write it like 2026-03-04, 2026-03-04 15:30 or 2026-03-04T15:30:00+01:00."


def bound_zone(database: Database) -> ZoneInfo:
    name = database.value("SELECT skill._bound('timezone')")
    try:
        return ZoneInfo(name)
    except KeyError:
        raise Failure(f"this machine has no time zone {name}", "pip install tzdata") from None


class Times:
    def __init__(self, request: Request, table_zone: ZoneInfo, notes: Counter[str]) -> None:
        self._order = Convention("--date-order", request.date_order)
        self._zone = request.timezone or table_zone
        self._zone_was_given = request.timezone is not None
        self._table_zone = table_zone
        self._notes = notes

    def reader(self, column_type: str, *, day_means: time = time.min) -> Reader:
        """Times as a column of that type stores them, so that the adapter reads them back."""

        @lru_cache(maxsize=4096)
        def read(text: str) -> str | None:
            if text.lower() in BLANKS:
                return None
            try:
                day, clock = self._parse(text)
                if column_type == "date" and clock is None:
                    return day.isoformat()
                instant = self._instant(datetime.combine(day, clock or day_means))
                if column_type == "timestamptz":
                    return _in_zone(instant, UTC).isoformat()
                local = _in_zone(instant, self._table_zone).replace(tzinfo=None)
            except (ValueError, OverflowError):
                raise BadCell("is not a date or time", _WAY_OUT) from None
            if column_type == "timestamp":
                return local.isoformat()
            self._notes["Times of day are dropped where the table's column is a date."] = 1
            return local.date().isoformat()

        return read

    def _instant(self, moment: datetime) -> datetime:
        if moment.tzinfo:
            return moment
        zone = self._zone
        if not self._zone_was_given:
            self._notes[f"Times without a zone are read as {zone}; --timezone changes that."] = 1
        if zone.utcoffset(moment) != zone.utcoffset(moment.replace(fold=1)):
            self._notes[f"Times within a clock change of {zone} take the offset before it."] = 1
        return moment.replace(tzinfo=zone)

    def _parse(self, text: str) -> tuple[date, time | None]:
        if _ISO.match(text):
            with suppress(ValueError):
                moment = datetime.fromisoformat(text)
                return moment.date(), moment.timetz()
        if re.fullmatch(r"(?!\d{8}$)\d+([.,]\d+)?", text):
            raise BadCell("is a number, not a date", f"Format the column as dates. {_WAY_OUT}")
        match = _WRITTEN.fullmatch(" ".join(text.lower().split()))
        if not match or not (days := _days(match["date"])):
            raise ValueError(text)
        day = days if isinstance(days, date) else self._order.choose(match["date"], days)
        return day, _clock(match) if match["hour"] else None


def _in_zone(instant: datetime, zone: tzinfo) -> datetime:
    try:
        return instant.astimezone(zone)
    except OverflowError:
        # The instant is on the calendar's first or last day, which means "no date" in any zone.
        return instant.replace(tzinfo=zone)


# strptime is slow, and rows share their days. This holds ninety years of them.
@lru_cache(maxsize=2**15)
def _days(text: str) -> date | dict[str, date]:
    """The day, if its spelling shows the order. Else what it would be in each order that fits."""
    if len(text) == 8 and text.isdigit():
        return date.fromisoformat(text)
    first, second, third = parts = _BETWEEN_PARTS.sub(" ", text).split()
    name = max(filter(str.isalpha, parts), default="")
    year_first = len(first) == 4 and first.isdigit()
    month = "%m" if not name else "%b" if len(name) == 3 else "%B"
    directives = {"d": "%d", "m": month, "y": "%Y" if year_first or len(third) == 4 else "%y"}

    def read(order: str) -> date:
        layout = " ".join(directives[letter] for letter in order)
        return datetime.strptime(" ".join(parts), layout).date()  # noqa: DTZ007

    if year_first or name:
        return read("ymd" if year_first else "dmy" if second == name else "mdy")
    readings = {}
    for order in ("dmy", "mdy", "ymd"):
        with suppress(ValueError):
            readings[order] = read(order)
    return readings


def _clock(match: re.Match[str]) -> time:
    hour = int(match["hour"])
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + 12 * (match["half"] == "p")
    offset = match["offset"] or ("Z" if match["utc"] else "")
    minute, second = int(match["minute"]), int(match["second"] or 0)
    return time.fromisoformat(f"{hour:02}:{minute:02}:{second:02}{match['fraction'] or ''}{offset}")

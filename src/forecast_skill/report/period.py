"""The period that a report is about."""

from datetime import UTC, datetime
from typing import NamedTuple


class Period(NamedTuple):
    """Questions that fell due from `since` and before `until`. None sets no limit."""

    since: datetime | None = None
    until: datetime | None = None

    @classmethod
    def of_days(cls, since: datetime | None, until: datetime | None) -> "Period":
        return cls(*(day and day.replace(tzinfo=UTC) for day in (since, until)))

    @property
    def is_limited(self) -> bool:
        return any(self)

    @property
    def arguments(self) -> dict[str, datetime | None]:
        return self._asdict()


def within(column: str) -> str:
    """SQL for whether that time is in the period, whose arguments the query must be given."""
    return f"skill._in_slice({column}, NULL, %(since)s, %(until)s, NULL)"

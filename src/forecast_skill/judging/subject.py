"""Whom a verdict is about."""

from typing import NamedTuple


class Subject(NamedTuple):
    """A source on its questions, or a model on one series. It is the key of skill._standing."""

    forecaster: str
    #: A key cannot hold NULL, so this is empty for questions.
    series_key: str = ""

    @property
    def is_series(self) -> bool:
        return bool(self.series_key)

    @property
    def series(self) -> str | None:
        return self.series_key or None


def listing_order(subject: Subject) -> tuple[str, str]:
    """Sources on their questions first, then each series with its models."""
    return subject.series_key, subject.forecaster

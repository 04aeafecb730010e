"""Whom a verdict is about, and where they stand before it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from forecast_skill.db.database import Database
from forecast_skill.judging.verdict import Grounds, Reason, Verdict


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


class State(NamedTuple):
    """A subject's row of skill._subjects. By default, that of a newcomer."""

    verdict: Verdict = Verdict("unranked")
    is_reference: bool = False
    is_successor: bool = False
    reinstated: bool = False
    pinned: bool = False
    #: The record as it was when a retirement became final.
    final_n: int | None = None
    final_loss: float | None = None
    is_retired_by_hand: bool = False


def read_states(database: Database, names: Sequence[str]) -> dict[Subject, State]:
    """Of those names from the host, and of all other subjects."""
    rows = database.connection.execute("SELECT * FROM skill._subjects(%s::text[])", [list(names)])
    return {Subject(*row[:2]): State(_verdict(*row[2:10]), *row[10:]) for row in rows}


def _verdict(standing: str | None, reason: str | None, *state: Any) -> Verdict:
    final, window_fired, member_n, cause, stored, mendable = state
    words, grounds = Reason(reason or ""), stored and Grounds(**stored)
    return Verdict(standing, words, final, window_fired, member_n, cause, grounds, mendable)

"""The slow half of a check: every subject's figures, from its record."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from forecast_skill.db.database import Database
from forecast_skill.db.limits import require_few_sources
from forecast_skill.db.policy import Policy
from forecast_skill.judging.backlog import Backlog
from forecast_skill.judging.choices import by_answer
from forecast_skill.judging.clock import as_time
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Figures
from forecast_skill.judging.questions import ROW, Questions
from forecast_skill.judging.records import (
    Packed,
    Record,
    figures_of,
    packed_records,
    series_records,
)
from forecast_skill.judging.subject import Subject

_POOLED_RATE = """
    SELECT skill._reference_rate('pooled', NULL, NULL, count(*), count(*) FILTER (WHERE outcome))
    FROM skill._scored(%s, %s, choices => FALSE)"""
_POOLED_LOSSES = """
    SELECT DISTINCT (choice).answer, reference_loss
    FROM skill._referenced_choices('pooled', %s, %s, fewest => %s)"""
_ROWS_IN_A_BATCH = 10_000


@dataclass(frozen=True, slots=True)
class State:
    """A subject's row of skill._subjects."""

    first_open: bytes
    standing: str | None
    reason: str
    final: bool
    pinned: bool
    window_fired: bool
    final_n: int | None
    final_loss: float | None
    is_reference: bool
    reinstated: bool
    is_successor: bool


class Measured(NamedTuple):
    subject: Subject
    figures: Figures
    #: Whether the rows behind a final retirement have changed, so that it would not happen now.
    unsupported: bool


def read_states(database: Database) -> dict[Subject, State]:
    query = f"SELECT forecaster, series, {', '.join(State.__slots__)} FROM skill._subjects"
    rows = database.connection.execute(query)
    require_few_sources(database, rows.rowcount)
    return {Subject(name, series): State(*state) for name, series, *state in rows}


def fetch(
    database: Database, states: Mapping[Subject, State], policy: Policy
) -> Backlog[list[Measured]]:
    """Jobs that between them measure every subject."""
    pool = _read_pool(database, policy) if policy.reference == "pooled" else {}
    backlog: Backlog[list[Measured]] = Backlog()
    without_record = set(states)

    def measure(records: Mapping[Subject, Record]) -> list[Measured]:
        figures = figures_of(list(records.values()), policy)
        return [
            Measured(subject, now, _has_lost_its_grounds(states[subject], record, now, policy))
            for (subject, record), now in zip(records.items(), figures, strict=True)
        ]

    def unpack_and_measure(batch: list[Packed]) -> list[Measured]:
        records = {}
        for packed in batch:
            first_open = as_time(states[subject := Subject(packed.forecaster)].first_open)
            records[subject] = replace(
                packed.unpacked(policy).fresh(), first_open=first_open, **pool
            )
        return measure(records)

    with packed_records(database, policy) as records:
        for batch, rows in _batches(records):
            without_record.difference_update(Subject(packed.forecaster) for packed in batch)
            backlog.add(partial(unpack_and_measure, batch), rows)
    with series_records(database, policy) as records_of_series:
        for subject, series in records_of_series:
            without_record.remove(subject)
            backlog.add(partial(measure, {subject: series.fresh()}), len(series))
    backlog.add(partial(measure, dict.fromkeys(without_record, Questions.empty(policy))), 0)
    return backlog


def _batches(records: Iterable[Packed]) -> Iterator[tuple[list[Packed], int]]:
    """Each with its size, in rows of the plainest layout."""
    batch, rows = [], 0
    for packed in records:
        batch.append(packed)
        rows += len(packed.rows) // ROW.itemsize
        if rows >= _ROWS_IN_A_BATCH:
            yield batch, rows
            batch, rows = [], 0
    yield batch, rows


def _read_pool(database: Database, policy: Policy) -> dict[str, Any]:
    """The fields of Questions that come from everyone's rows."""
    counting = [policy.forecast, policy.lead_days]
    losses = dict(database.connection.execute(_POOLED_LOSSES, [*counting, policy.min_questions]))
    return {
        "pooled_rate": database.value(_POOLED_RATE, counting),
        "pooled_losses": by_answer(list(losses), list(losses.values())),
    }


def _has_lost_its_grounds(state: State, record: Record, now: Figures, policy: Policy) -> bool:
    """A source that has merely improved has not, nor has one that was retired by hand."""
    if not state.final or state.final_n is None or state.final_loss is None:
        return False
    then = record.first(state.final_n).figures(policy)
    if math.isclose(then.loss, state.final_loss):
        return False
    before = Verdict(window_fired=state.window_fired)
    return not any(decide(figures, before, policy).final for figures in (then, now))

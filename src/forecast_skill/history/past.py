"""All that a replay needs, read from one snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np

from forecast_skill.db import probes
from forecast_skill.db.database import Database
from forecast_skill.db.limits import require_few_nights, require_few_sources
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.lives import Lives
from forecast_skill.history.breakdowns import read_timelines
from forecast_skill.history.nights import History, QuestionHistory
from forecast_skill.history.predictions import Predictions
from forecast_skill.judging.clock import as_time, is_dated
from forecast_skill.judging.scored import Scored, series_records
from forecast_skill.judging.subject import State, Subject, read_states
from forecast_skill.judging.versions import Versions

# Series carry their own times, so they can be replayed without the host's.
_REQUIRE_TIMES = """
    SELECT skill._require('replay', 'resolved_at')
    WHERE NOT EXISTS (SELECT FROM skill.series_forecast)"""
_VERSION_ENDS = """
    SELECT forecaster, timestamptz_send(ended) FROM skill._version_runs() WHERE ended IS NOT NULL"""


@dataclass(frozen=True)
class Past:
    policy: Policy
    scored: Scored
    histories: dict[Subject, History]
    predictions: dict[str, Predictions]
    #: Before the first night: all are unranked, and no override has happened.
    states: dict[Subject, State]
    versions: Versions
    #: When the forecasts of each replaced version lapsed.
    version_ends: dict[str, int]
    notes: list[str]

    @classmethod
    def read(
        cls,
        database: Database,
        policy_changes: Mapping[str, Any] | None = None,
        until: date = date.max,
    ) -> Self:
        with database.transaction():
            policy = Policy.load(database, policy_changes)
            database.rows(_REQUIRE_TIMES)
            database.value("SELECT skill._require_true_record()")
            require_few_nights(database, until)
            require_few_sources(database)
            database.remember_changes()
            scored = Scored.read(database, policy, for_replay=True)
            scored = scored.with_forecasts(database, policy, scored.records)
            today = read_states(database, list(scored.records))
            breakdowns = read_timelines(database) if policy.is_steady else {}
            series = dict(series_records(database, policy))
            ends = database.connection.execute(_VERSION_ENDS)
            version_ends = {name: as_time(at) for name, at in ends if policy.goes_by_time}
            versions, notes = Versions.read(database), probes.skipped_rules(database)
            predictions = Predictions.read(database, policy, versions)

        histories: dict[Subject, History] = {**series}
        undated = 0
        for name, record in scored.records.items():
            is_resolved, timeline = is_dated(record.due_at), breakdowns.get(name, ())
            undated += int(np.count_nonzero(~is_resolved))
            # A source can break before any of its questions has resolved.
            if record or record.left_out or timeline:
                history = QuestionHistory(record[is_resolved], *scored.waits[name], timeline)
                histories[Subject(name)] = history
        if undated:
            notes.append(f"Left out {undated} scored rows without a resolution time.")
        states = {
            subject: State(is_reference=state.is_reference, is_successor=state.is_successor)
            for subject, state in today.items()
        }
        return cls(policy, scored, histories, predictions, states, versions, version_ends, notes)

    @property
    def references(self) -> list[str]:
        return [
            subject.forecaster
            for subject, state in self.states.items()
            if state.is_reference and not subject.is_series
        ]

    @property
    def sources(self) -> list[str]:
        """All who forecast questions."""
        return [subject.forecaster for subject in self.states if not subject.is_series]

    @cached_property
    def lives(self) -> Lives:
        return Lives.of(self.scored, self.sources, self.versions)

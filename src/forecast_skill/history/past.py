"""All that a replay needs, read from one snapshot."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any, Self

import numpy as np

from forecast_skill.db import probes
from forecast_skill.db.database import Database
from forecast_skill.db.limits import require_few_nights, require_few_sources
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.lives import Lives
from forecast_skill.history.breakdowns import read_timelines
from forecast_skill.history.ensembles import Asked
from forecast_skill.history.nights import History, QuestionHistory
from forecast_skill.judging.clock import as_time, is_dated
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.records import question_records, series_records
from forecast_skill.judging.subject import Subject
from forecast_skill.judging.versions import Versions

# Series carry their own times, so they can be replayed without the host's.
_REQUIRE_TIMES = """
    SELECT skill._require('replay', 'resolved_at')
    WHERE NOT EXISTS (SELECT FROM skill.series_forecast)"""
_SPANS = """
    SELECT forecaster, timestamptz_send(forecast_at), timestamptz_send(resolved_at)
    FROM skill._open_spans"""
_CONTENDERS = """
    SELECT ARRAY(SELECT forecaster FROM skill._subjects WHERE series = '' AND NOT is_reference)"""


@dataclass(frozen=True)
class Past:
    policy: Policy
    histories: dict[Subject, History]
    references: set[str]
    #: By the day of resolution: each yes/no question's outcome, forecasters and probabilities.
    questions: dict[int, list[Asked]]
    #: How many scored rows have no resolution time, and so belong to no night.
    undated: int
    skipped: list[str]
    versions: Versions
    successors: set[str]
    #: For the learned ensemble, and in place of `questions` where the policy goes by time.
    lives: Lives | None
    #: All who forecast questions, but for references. Each is unranked to begin with.
    contenders: list[str]
    #: As `questions`, with the options of each choice question.
    choices: dict[int, dict[str, list[Asked]]]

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
            require_few_nights(database, until)
            require_few_sources(database)
            histories, undated = _question_histories(database, policy)
            with series_records(database, policy) as records:
                histories.update(records)

            contenders = database.value(_CONTENDERS)
            lives = None
            questions: dict[int, list[Asked]] = defaultdict(list)
            choices: dict[int, dict[str, list[Asked]]] = defaultdict(lambda: defaultdict(list))
            if policy.goes_by_time or policy.ensemble == "learned":
                lives = Lives.read(database, contenders, fresh_only=False)
            if not policy.goes_by_time:
                with database.stream("SELECT * FROM skill._past_questions") as rows:
                    for day, option_of, outcome, forecasters, probabilities in rows:
                        among = questions[day] if option_of is None else choices[day][option_of]
                        among.append((outcome, forecasters, probabilities))
            references = database.value(
                "SELECT ARRAY(SELECT forecaster FROM skill._sources WHERE kind = 'reference')"
            )
            successors = database.value(
                "SELECT ARRAY(SELECT forecaster FROM skill._sources WHERE is_successor)"
            )
            skipped = probes.skipped_rules(database)
            versions = Versions.read(database)
        return cls(
            policy,
            histories,
            set(references),
            dict(questions),
            undated,
            skipped,
            versions,
            set(successors),
            lives,
            contenders,
            dict(choices),
        )

    def notes(self) -> list[str]:
        notes = list(self.skipped)
        if self.undated:
            notes.append(f"Left out {self.undated} scored rows without a resolution time.")
        return notes


def _question_histories(database: Database, policy: Policy) -> tuple[dict[Subject, History], int]:
    spans = defaultdict(list)
    for name, opened, closed in database.connection.execute(_SPANS):
        spans[name].append((as_time(opened), as_time(closed)))

    breakdowns = read_timelines(database) if policy.rules == "steady" else {}
    # A source can break before any of its questions has resolved.
    broken = [(Subject(name), Questions.empty(policy)) for name in breakdowns]

    histories: dict[Subject, History] = {}
    undated = 0
    with question_records(database, policy) as records:
        for subject, questions in chain(broken, records):
            dated = questions[is_dated(questions.resolved_at)]
            undated += len(questions) - len(dated)
            opened, closed = np.array(spans[subject.forecaster], dtype=np.int64).reshape(-1, 2).T
            timeline = breakdowns.get(subject.forecaster, ())
            histories[subject] = QuestionHistory(dated, opened, closed, timeline)
    return histories, undated

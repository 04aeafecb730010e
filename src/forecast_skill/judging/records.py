"""Records as the database sends them: packed, and one at a time.

A record is all that one subject is judged on, oldest first.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from forecast_skill.database import Database
from forecast_skill.judging import questions, series, subject
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.series import Series
from forecast_skill.policy import Policy

Record = Questions | Series
#: The plain pair that a subject.Subject equals.
Subject = tuple[str, str]


@contextmanager
def question_records(
    database: Database, policy: Policy
) -> Iterator[Iterator[tuple[subject.Subject, Questions]]]:
    query = "SELECT * FROM skill._question_records(%s, %s)"
    layout = questions.ROW_WITH_GAP if policy.forecast == "average" else questions.ROW

    def unpacked(packed: bytes, ordered: bool, with_choices: bool) -> Questions:
        rows = np.frombuffer(packed, questions.ROW_WITH_CHOICE if with_choices else layout)
        return Questions.from_rows(rows, policy, ordered=ordered)

    with database.stream(query, [policy.forecast, policy.lead_days]) as rows:
        yield ((subject.Subject(name), unpacked(*record)) for name, *record in rows)


@contextmanager
def series_records(
    database: Database, policy: Policy
) -> Iterator[Iterator[tuple[subject.Subject, Series]]]:
    with database.stream("SELECT * FROM skill._series_records(%s)", [policy.series_error]) as rows:
        yield (
            (subject.Subject(model, name), Series(np.frombuffer(packed, series.ROW)))
            for model, name, packed in rows
        )

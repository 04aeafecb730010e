"""Records as the database sends them: packed, and one at a time.

A record is all that one subject is judged on, oldest first.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.judging import questions, series
from forecast_skill.judging.figures import Figures
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import Subject

Record = Questions | Series


class Packed(NamedTuple):
    """A row of skill._question_records, which takes a fraction of the memory of its Questions."""

    forecaster: str
    rows: bytes
    ordered: bool
    with_choices: bool

    def unpacked(self, policy: Policy) -> Questions:
        layout = questions.ROW_WITH_GAP if policy.forecast == "average" else questions.ROW
        rows = np.frombuffer(self.rows, questions.ROW_WITH_CHOICE if self.with_choices else layout)
        return Questions.from_rows(rows, policy, ordered=self.ordered)


@contextmanager
def packed_records(database: Database, policy: Policy) -> Iterator[Iterator[Packed]]:
    query = "SELECT * FROM skill._question_records(%s, %s)"
    with database.stream(query, [policy.forecast, policy.lead_days]) as rows:
        yield map(Packed._make, rows)


@contextmanager
def question_records(
    database: Database, policy: Policy
) -> Iterator[Iterator[tuple[Subject, Questions]]]:
    with packed_records(database, policy) as records:
        yield ((Subject(each.forecaster), each.unpacked(policy)) for each in records)


@contextmanager
def series_records(
    database: Database, policy: Policy
) -> Iterator[Iterator[tuple[Subject, Series]]]:
    with database.stream("SELECT * FROM skill._series_records(%s)", [policy.series_error]) as rows:
        yield (
            (Subject(model, name), Series(np.frombuffer(packed, series.ROW)))
            for model, name, packed in rows
        )


def figures_of(records: Sequence[Record], policy: Policy) -> list[Figures]:
    on_questions = [record for record in records if isinstance(record, Questions)]
    together = iter(Questions.figures_of(on_questions, policy))
    return [
        next(together) if isinstance(record, Questions) else record.figures(policy)
        for record in records
    ]

"""One pass of scoring, as the database packs it. A check and a replay both start here."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from forecast_skill.db.database import Database, as_json
from forecast_skill.db.policy import Policy
from forecast_skill.judging import series
from forecast_skill.judging.choices import CHOICE
from forecast_skill.judging.clock import MINUTE, NEVER, UNDATED, Times, is_dated
from forecast_skill.judging.figures import Floats, Indexes
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import Subject
from forecast_skill.results import Row

Rows = NDArray[np.void]

#: skill._packed_questions. A choice's outcome is true, and `winner` is a place among its options.
QUESTION = np.dtype(
    [
        *((flag, "?") for flag in ("has_id", "is_due", "outcome")),
        *((time, ">i8") for time in ("opens", "closes", "ends", "due")),
        *(("guessed_seconds", ">f8"), ("has_stand_in_close", "?")),
        *((number, ">i4") for number in ("event", "winner")),
        ("choice", CHOICE),
    ]
)
#: skill._packed_answer. The loss is NaN unless a forecast counts, and the tail unless it has one.
ANSWER = np.dtype(
    [
        ("question", ">i4"),
        ("fresh", "?"),
        *((figure, ">f8") for figure in ("loss", "covered", "silent", "tail", "probability")),
        *((time, ">i8") for time in ("forecast_at", "first_at")),
    ]
)
#: skill._packed_forecast.
FORECAST = np.dtype(
    [
        *((number, ">i4") for number in ("question", "place")),
        *((time, ">i8") for time in ("made", "withdrawn")),
        ("probability", ">f8"),
    ]
)

_QUESTIONS = "SELECT skill._packed_questions(jsonb_populate_record(NULL::skill.policy, %s))"
_SUMMARIES = """
    SELECT
        forecaster, CASE WHEN is_listed THEN json_build_object(
            'rank', rank, 'forecaster', forecaster, 'n', n, 'base_rate', base_rate, 'brier', brier,
            'reference_brier', reference_brier, 'skill', skill, 'std_error', std_error,
            'brier_index', brier_index, 'time_covered', time_covered,
            'adjusted_rank', adjusted_rank) END,
        coalesce(answers, ''), is_ordered IS TRUE, coalesce(forecasts, '')
    FROM skill._summaries(
        jsonb_populate_record(NULL::skill.policy, %s),
        with_answers => TRUE, with_forecasts => %s, with_adjustment => %s)
    WHERE (forecaster = ANY (%s::text[])) IS NOT FALSE"""


@dataclass(frozen=True)
class Scored:
    #: By their numbers.
    questions: Rows
    #: The rows of the leaderboard.
    board: list[Row] = field(default_factory=list)
    records: dict[str, Questions] = field(default_factory=dict)
    #: Each source's that stood at some time, if there is an ensemble to fit or to replay.
    forecasts: dict[str, Rows] = field(default_factory=dict)
    #: The questions on which each source's forecast stands on after an early resolution, and for
    #: what part of their lives.
    tails: dict[str, tuple[Indexes, Floats]] = field(default_factory=dict)
    #: For a replay: from when until when each source waited for each of its questions.
    waits: dict[str, tuple[Times, Times]] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        database: Database,
        policy: Policy,
        *,
        for_replay: bool = False,
        to_store: bool = False,
        only: list[str] | None = None,
    ) -> Self:
        given = as_json(vars(policy))
        with database.stream(_QUESTIONS, [given]) as rows:
            ((questions,),) = rows
        scored = cls(np.frombuffer(questions, QUESTION))
        with_forecasts = for_replay or policy.ensemble == "learned"
        with database.stream(_SUMMARIES, [given, with_forecasts, to_store, only]) as rows:
            for name, listing, packed, is_ordered, stood in rows:
                answers, forecasts = np.frombuffer(packed, ANSWER), np.frombuffer(stood, FORECAST)
                opened, closed = scored._waits(answers)
                first_open = int(opened[closed == NEVER].min(initial=NEVER))
                record = scored._record(answers[~np.isnan(answers["loss"])], policy)
                scored.records[name] = replace(record, ordered=is_ordered, first_open=first_open)
                scored.board.extend([listing] if listing else [])
                if for_replay:
                    scored.waits[name] = opened, closed
                elif len(stale := answers["question"][~answers["fresh"]]):
                    forecasts = forecasts[~np.isin(forecasts["question"], stale)]
                scored.forecasts[name] = forecasts
                early = answers[~np.isnan(answers["tail"])]
                scored.tails[name] = early["question"].astype(np.intp), early["tail"].astype(float)
        return scored

    def _record(self, answers: Rows, policy: Policy) -> Questions:
        answers = answers[self._in_order(answers)]
        questions = self.questions[answers["question"]]
        return Questions.of(
            policy,
            loss=answers["loss"] * answers["covered"],
            covered=answers["covered"].astype(np.float64),
            silent=answers["silent"].astype(np.float64),
            probability=answers["probability"].astype(np.float64),
            outcome=questions["outcome"].copy(),
            forecast_at=answers["forecast_at"].astype(np.int64),
            due_at=questions["due"].astype(np.int64),
            is_fresh=answers["fresh"].copy(),
            event=questions["event"].astype(np.intp),
            choices=questions["choice"],
        )

    def _in_order(self, answers: Rows) -> Indexes:
        """Questions that fall due in one minute go by their ids, so that seconds decide nothing."""
        has_id, due = (self.questions[name][answers["question"]] for name in ("has_id", "due"))
        at, order = np.where(is_dated(due), due, answers["forecast_at"]), np.arange(len(answers))
        (rows,) = np.nonzero(has_id & is_dated(at))
        minute = (at[rows] + MINUTE // 2) // MINUTE
        order[rows] = rows[np.lexsort((answers["question"][rows], minute))]
        return order

    def _waits(self, answers: Rows) -> tuple[Times, Times]:
        answers = answers[answers["first_at"] < NEVER]
        is_due, due = (self.questions[name][answers["question"]] for name in ("is_due", "due"))
        closed = np.where(is_due, due, NEVER)
        return answers["first_at"][closed > UNDATED].astype(np.int64), closed[closed > UNDATED]


def series_records(
    database: Database, policy: Policy
) -> Generator[tuple[Subject, Series], None, None]:
    """As the server scores them. The connection can do nothing else until the last."""
    with database.stream("SELECT * FROM skill._series_records(%s)", [policy.series_error]) as rows:
        for model, name, packed in rows:
            own = np.frombuffer(packed, series.ROW)
            yield (
                Subject(model, name),
                Series(own[np.lexsort((own["horizon"], own["forecast_at"]))]),
            )

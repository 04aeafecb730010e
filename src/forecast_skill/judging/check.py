"""The nightly check: refresh, judge one snapshot, and write all of it or nothing."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from forecast_skill.database import Database
from forecast_skill.judging.backlog import Backlog
from forecast_skill.judging.clock import as_time
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Figures
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.records import Record, Subject, question_records, series_records
from forecast_skill.judging.series import Series
from forecast_skill.output import Row
from forecast_skill.policy import Policy

COLUMNS = (
    *("forecaster", "series", "from_standing", "standing", "changed", "final", "pinned"),
    *("in_ensemble", "reason", "n", "skill", "skill_low", "skill_high"),
    *("window_skill", "window_low", "window_high", "evidence", "checked_at"),
)
_POOLED_RATE = """
    SELECT skill._reference_rate('pooled', NULL, NULL, count(*), count(*) FILTER (WHERE outcome))
    FROM skill._scored(%s)"""
_UNDATED = """
    SELECT count(*) FROM skill._resolved
    WHERE fault IS NULL AND isfinite(forecast_at) IS NOT TRUE"""


@dataclass(frozen=True)
class Check:
    #: A row for each source and series, with COLUMNS among its keys.
    verdicts: list[Row]
    #: The rows of skill._skipped_rules.
    skipped: list[dict[str, Any]]
    #: How many rows the `known` reference left out, for want of a forecast time.
    undated: int


def run_check(
    database: Database, *, dry_run: bool = False, policy_changes: Mapping[str, Any] | None = None
) -> Check:
    """A check under any policy but the stored one is always a dry run."""
    write = not dry_run and policy_changes is None
    with database.transaction(write=write):
        policy = Policy.load(database, policy_changes)
        backlog = _fetch(database, policy)
        with backlog.finishing():
            if write:
                database.value("SELECT skill.refresh()")
        verdicts = sorted(backlog.results, key=lambda row: (row["series"] or "", row["forecaster"]))
        if write:
            database.value(
                "SELECT skill._store_verdicts(%s, %s)",
                [json.dumps(asdict(policy)), json.dumps(verdicts, default=str)],
            )
        undated = database.value(_UNDATED) if policy.reference == "known" else 0
        return Check(verdicts, database.rows("SELECT * FROM skill._skipped_rules"), undated)


def _fetch(database: Database, policy: Policy) -> Backlog:
    """A job for every source and series, with its record if it has one."""
    states = {
        (row["forecaster"], row["series"]): row
        for row in database.rows("SELECT *, now() FROM skill._subjects")
    }
    pooled_rate = None
    if policy.reference == "pooled":
        pooled_rate = database.value(_POOLED_RATE, [policy.forecast])

    backlog = Backlog()

    def add(subject: Subject, record: Record | None) -> None:
        backlog.add(partial(_judge, states.pop(subject), record, policy), len(record or ()))

    with question_records(database, policy) as records:
        for subject, questions in records:
            first_open = as_time(states[subject]["first_open"])
            add(subject, replace(questions.fresh(), first_open=first_open, pooled_rate=pooled_rate))
    with series_records(database, policy) as records_of_series:
        for subject, series in records_of_series:
            add(subject, series.fresh())
    for subject in list(states):
        add(subject, None)
    return backlog


def _judge(state: Row, record: Record | None, policy: Policy) -> Row:
    before = Verdict(state["standing"], state["reason"], state["final"], state["window_fired"])
    figures = Figures() if record is None else record.figures(policy)
    unit = Series.unit if state["series"] else Questions.unit
    verdict = decide(figures, before, policy, is_reference=state["is_reference"], unit=unit)

    grounds: dict[str, Any] = {"final_n": None, "final_loss": None, "unsupported": False}
    if verdict.final and not before.final:
        grounds |= {"final_n": figures.n, "final_loss": figures.loss}
    elif verdict.final and state["final_n"] is not None:
        grounds = {key: state[key] for key in ("final_n", "final_loss")}
        grounds["unsupported"] = _has_lost_its_grounds(state, record, figures, policy)

    return {
        **asdict(verdict),
        **grounds,
        "forecaster": state["forecaster"],
        "series": state["series"] or None,
        "from_standing": before.standing,
        "changed": verdict.differs_from(before),
        "pinned": state["pinned"],
        "in_ensemble": state["pinned"] or verdict.is_member,
        "merit": figures.merit,
        "n": figures.n,
        "skill": figures.record.skill,
        "skill_low": figures.record.low,
        "skill_high": figures.record.high,
        "window_skill": figures.window.skill,
        "window_low": figures.window.low,
        "window_high": figures.window.high,
        "evidence": figures.evidence,
        "checked_at": state["now"],
    }


def _has_lost_its_grounds(state: Row, record: Record | None, now: Figures, policy: Policy) -> bool:
    """Whether the rows behind a final retirement have changed, so that it would not happen now.

    A source that has merely improved since then stays retired without a warning.
    """
    then = Figures() if record is None else record.first(state["final_n"]).figures(policy)
    if math.isclose(then.loss, state["final_loss"]):
        return False
    before = Verdict(window_fired=state["window_fired"])
    return not any(decide(figures, before, policy).final for figures in (then, now))

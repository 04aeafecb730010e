"""The nightly check: refresh, judge one snapshot, and write all of it or nothing."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from forecast_skill import probes
from forecast_skill.database import Database, as_json
from forecast_skill.judging.backlog import Backlog
from forecast_skill.judging.choices import by_answer
from forecast_skill.judging.clock import as_time
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Breakdown, Figures, Inverted, Stuck
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.records import Record, question_records, series_records
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import Subject, listing_order
from forecast_skill.judging.versions import Claim, Versions
from forecast_skill.output import Row, visible_name
from forecast_skill.policy import Policy
from forecast_skill.pooling.refit import refit
from forecast_skill.results import Standing
from forecast_skill.tables import skipped_line

COLUMNS = (
    *("forecaster", "series", "from_standing", "standing", "changed", "final", "pinned"),
    *("in_ensemble", "reason", "n", "skill", "skill_low", "skill_high"),
    *("window_skill", "window_low", "window_high", "evidence", "checked_at"),
)
_POOLED_RATE = """
    SELECT skill._reference_rate('pooled', NULL, NULL, count(*), count(*) FILTER (WHERE outcome))
    FROM skill._scored(%s, %s, choices => FALSE)"""
_POOLED_LOSSES = """
    SELECT DISTINCT (choice).answer, reference_loss
    FROM skill._referenced_choices('pooled', %s, %s, fewest => %s)"""
_STORE = """
    SELECT skill._store_verdicts(
        %s, (SELECT count(*) FROM skill._forecasts() WHERE NOT skill._is_named(forecaster)),
        %s, %s)"""
_UNDATED = """
    SELECT count(*) FROM skill._resolved
    WHERE fault IS NULL AND isfinite(forecast_at) IS NOT TRUE"""
_TIMELESS = """
    SELECT count(*) FROM skill._resolved
    WHERE fault IS NULL AND (isfinite(forecast_at) AND isfinite(resolved_at)) IS NOT TRUE"""


@dataclass(frozen=True)
class Check:
    #: The standings as they are stored: dicts, with COLUMNS among their keys.
    verdicts: list[Row]
    #: The rows of skill._skipped_rules.
    skipped: list[dict[str, Any]]
    #: How many rows the `known` reference left out, for want of a forecast time.
    undated: int
    standings: list[Standing] = field(default_factory=list)
    #: Of what was sound at the check before, and of a fit that failed.
    new_warnings: probes.Warnings = field(default_factory=dict)
    #: How many rows lack one of the two times that the steady rules go by.
    timeless: int = 0

    def notes(self) -> list[str]:
        notes = list(map(skipped_line, self.skipped))
        if self.undated:
            notes.append(
                f"Left out {self.undated} rows that have no forecast time: "
                "the known reference needs one."
            )
        if self.timeless:
            notes.append(
                f"{self.timeless} rows lack a forecast or resolution time: the steady rules "
                "take them as one day, and as no evidence."
            )
        return notes


@dataclass(frozen=True)
class _State:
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
    now: datetime


@dataclass(frozen=True)
class _Kept:
    """What is stored beside a standing, for the ensemble, health and the next check."""

    merit: float
    window_fired: bool
    tolerance: float
    #: The record as it was when a retirement became final, and whether that has been undermined.
    final_n: int | None = None
    final_loss: float | None = None
    unsupported: bool = False


class _Judged(NamedTuple):
    subject: Subject
    standing: Standing
    kept: _Kept
    claim: Claim


def run_check(
    database: Database, *, dry_run: bool = False, policy_changes: Mapping[str, Any] | None = None
) -> Check:
    """A check under any policy but the stored one is always a dry run."""
    write = not dry_run and policy_changes is None
    began = time.monotonic()
    with database.transaction(write=write):
        policy = Policy.load(database, policy_changes)
        backlog = _fetch(database, policy)
        with backlog.finishing():
            if write:
                database.value("SELECT skill.refresh()")
            findings = probes.for_a_check(database)
        judged = sorted(backlog.results, key=lambda result: listing_order(result.subject))
        standings = list(_seated(judged, Versions.read(database), policy))
        stored: list[Row] = [
            vars(standing) | vars(result.kept)
            for standing, result in zip(standings, judged, strict=True)
        ]
        if write:
            details = {finding.probe: finding.detail for finding in findings}
            sources = {finding.probe: finding.sources for finding in findings}
            database.value(_STORE, list(map(as_json, (stored, details, sources))))
        undated = database.value(_UNDATED) if policy.reference == "known" else 0
        timeless = database.value(_TIMELESS) if policy.rules == "steady" else 0
        skipped = database.rows("SELECT * FROM skill._skipped_rules")
    news = {finding.probe: finding.detail for finding in findings if finding.is_news}
    if write and policy.ensemble == "learned":
        news |= refit(database, began)
    return Check(stored, skipped, undated, standings, news, timeless)


def _fetch(database: Database, policy: Policy) -> Backlog[_Judged]:
    """A job for every subject, with its record if it has one."""
    breakdowns = read_breakdowns(database) if policy.rules == "steady" else {}
    states = {
        Subject(row.pop("forecaster"), row.pop("series")): _State(**row)
        for row in database.rows("SELECT *, now() FROM skill._subjects")
    }
    pool = _read_pool(database, policy) if policy.reference == "pooled" else {}

    backlog: Backlog[_Judged] = Backlog()

    def add(subject: Subject, record: Record | None) -> None:
        breakdown = None if subject.is_series else breakdowns.get(subject.forecaster)
        job = partial(_judge, subject, states.pop(subject), record, breakdown, policy)
        backlog.add(job, len(record or ()))

    with question_records(database, policy) as records:
        for subject, questions in records:
            first_open = as_time(states[subject].first_open)
            add(subject, replace(questions.fresh(), first_open=first_open, **pool))
    with series_records(database, policy) as records_of_series:
        for subject, series in records_of_series:
            add(subject, series.fresh())
    for subject in list(states):
        add(subject, None)
    return backlog


def _read_pool(database: Database, policy: Policy) -> dict[str, Any]:
    """The fields of Questions that come from everyone's rows."""
    counting = [policy.forecast, policy.lead_days]
    losses = dict(database.connection.execute(_POOLED_LOSSES, [*counting, policy.min_questions]))
    return {
        "pooled_rate": database.value(_POOLED_RATE, counting),
        "pooled_losses": by_answer(list(losses), list(losses.values())),
    }


def read_breakdowns(database: Database) -> dict[str, Breakdown]:
    read = database.connection.execute
    inverted = read("SELECT forecaster, correlation FROM skill._inversions()")
    stuck = read("SELECT forecaster, probability, questions FROM skill._stuck_runs()")
    return {
        **{name: Inverted(correlation) for name, correlation in inverted},
        **{name: Stuck(*run) for name, *run in stuck},
    }


def _judge(
    subject: Subject,
    state: _State,
    record: Record | None,
    breakdown: Breakdown | None,
    policy: Policy,
) -> _Judged:
    before = Verdict(state.standing, state.reason, state.final, state.window_fired)
    figures = Figures() if record is None else record.figures(policy)
    unit = Series.unit if subject.is_series else Questions.unit
    verdict = decide(
        replace(figures, breakdown=breakdown),
        before,
        policy,
        is_reference=state.is_reference,
        unit=unit,
        is_successor=state.is_successor,
    )

    kept = _Kept(figures.merit, verdict.window_fired, verdict.tolerance)
    if verdict.final and not before.final:
        kept = replace(kept, final_n=figures.n, final_loss=figures.loss)
    elif verdict.final:
        lost = _has_lost_its_grounds(state, record, figures, policy)
        kept = replace(kept, final_n=state.final_n, final_loss=state.final_loss, unsupported=lost)

    claim = Claim(verdict, state.pinned, state.reinstated)
    standing = Standing(
        forecaster=subject.forecaster,
        series=subject.series,
        from_standing=before.standing,
        standing=verdict.standing,
        changed=verdict.differs_from(before),
        final=verdict.final,
        pinned=state.pinned,
        in_ensemble=claim.is_enough(subject, policy),
        reason=verdict.reason,
        n=figures.n,
        skill=figures.record.skill,
        skill_low=figures.record.low,
        skill_high=figures.record.high,
        window_skill=figures.window.skill,
        window_low=figures.window.low,
        window_high=figures.window.high,
        evidence=figures.evidence,
        checked_at=state.now,
    )
    return _Judged(subject, standing, kept, claim)


def _seated(judged: Sequence[_Judged], versions: Versions, policy: Policy) -> Iterator[Standing]:
    """Where a replacement overrules a standing's own say on membership, its reason tells."""
    seats = versions.seats({result.subject: result.claim for result in judged}, policy)
    for subject, standing, *_ in judged:
        if (seated := subject in seats) == standing.in_ensemble:
            yield standing
            continue
        note = "until then it has the place of the version before it"
        if not seated:
            note = f"replaced by {visible_name(versions.newest(subject.forecaster))}"
        reason = standing.reason if standing.final else f"{standing.reason}; {note}"
        yield replace(standing, in_ensemble=seated, reason=reason)


def _has_lost_its_grounds(
    state: _State, record: Record | None, now: Figures, policy: Policy
) -> bool:
    """Whether the rows behind a final retirement have changed, so that it would not happen now.

    A source that has merely improved since then stays retired without a warning, as does one that
    was retired by hand.
    """
    if state.final_n is None or state.final_loss is None:
        return False
    then = Figures() if record is None else record.first(state.final_n).figures(policy)
    if math.isclose(then.loss, state.final_loss):
        return False
    before = Verdict(window_fired=state.window_fired)
    return not any(decide(figures, before, policy).final for figures in (then, now))

"""The nightly check: refresh, judge one snapshot, and write all of it or nothing."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from forecast_skill.db import probes
from forecast_skill.db.database import Database, as_json
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.refit import refit
from forecast_skill.judging.decision import Verdict, decide
from forecast_skill.judging.figures import Breakdown, Inverted, Stuck
from forecast_skill.judging.measuring import Measured, State, fetch, read_states
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.series import Series
from forecast_skill.judging.subject import Subject, listing_order
from forecast_skill.judging.versions import Claim, Versions
from forecast_skill.results import Standing
from forecast_skill.text import visible_name

_FROM_THE_SERVER = ("from_standing", "changed", "pinned", "in_ensemble", "checked_at")
_COUNT_REPEATS_ONCE = """
    SELECT set_config('skill._rows_per_answer', skill._rows_per_answer()::text, TRUE)"""
_STORE = """
    SELECT skill._store_verdicts(
        %s, (SELECT count(*) FROM skill._forecasts() WHERE NOT skill._is_named(forecaster)),
        %s, %s)"""
_LACKING = "SELECT count(*) FROM skill._resolved WHERE fault IS NULL AND ({}) IS NOT TRUE"
_UNDATED = _LACKING.format("isfinite(forecast_at)")
_TIMELESS = _LACKING.format("isfinite(forecast_at) AND isfinite(resolved_at)")


@dataclass(frozen=True)
class Check:
    standings: list[Standing]
    skipped: list[str]
    #: How many rows the `known` reference left out, for want of a forecast time.
    undated: int
    #: Of what was sound at the check before, and of a fit that failed.
    new_warnings: probes.Warnings
    #: How many rows lack one of the two times that the steady rules go by.
    timeless: int

    def notes(self) -> list[str]:
        notes = list(self.skipped)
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


class _Kept(NamedTuple):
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
        judged, findings = _judge_all(database, policy, refresh=write)
        if write:
            details = {finding.probe: finding.detail for finding in findings}
            sources = {finding.probe: finding.sources for finding in findings}
            database.value(_STORE, [_to_store(judged), as_json(details), as_json(sources)])
        undated = database.value(_UNDATED) if policy.reference == "known" else 0
        timeless = database.value(_TIMELESS) if policy.rules == "steady" else 0
        skipped = probes.skipped_rules(database)
    news = {finding.probe: finding.detail for finding in findings if finding.is_news}
    if write and policy.ensemble == "learned":
        news |= refit(database, began)
    return Check([each.standing for each in judged], skipped, undated, news, timeless)


def _judge_all(
    database: Database, policy: Policy, *, refresh: bool
) -> tuple[list[_Judged], list[probes.Finding]]:
    database.value(_COUNT_REPEATS_ONCE)
    states = read_states(database)
    backlog = fetch(database, states, policy)
    with backlog.finishing():
        if refresh:
            database.value("SELECT skill.refresh()")
        findings = probes.for_a_check(database)

    now = database.value("SELECT now()")
    broken = breakdowns(findings) if policy.rules == "steady" else {}
    judged = [
        _judge(each, states.pop(each.subject), broken.get(each.subject), policy, now)
        for each in chain.from_iterable(backlog.results)
    ]
    backlog.results.clear()
    judged.sort(key=lambda result: listing_order(result.subject))
    return list(_seated(judged, Versions.read(database), policy)), findings


def _to_store(judged: Sequence[_Judged]) -> str:
    """As JSON. Encoding all at once would take many times the memory of the result."""
    stored = [field.name for field in fields(Standing) if field.name not in _FROM_THE_SERVER]
    rows = (
        as_json({name: getattr(each.standing, name) for name in stored} | each.kept._asdict())
        for each in judged
    )
    return f"[{','.join(rows)}]"


def breakdowns(findings: Sequence[probes.Finding]) -> dict[Subject, Breakdown]:
    rows = {finding.probe: finding.by_source for finding in findings}
    found: dict[Subject, Breakdown] = {}
    for row in rows.get("inverted_sources", []):
        found[Subject(row["source"])] = Inverted(row["correlation"])
    for row in rows.get("stuck_sources", []):
        found[Subject(row["source"])] = Stuck(row["probability"], row["questions"])
    return found


def _judge(
    measured: Measured, state: State, breakdown: Breakdown | None, policy: Policy, now: datetime
) -> _Judged:
    subject, figures, unsupported = measured
    before = Verdict(state.standing, state.reason, state.final, state.window_fired)
    unit = Series.unit if subject.is_series else Questions.unit
    verdict = decide(
        replace(figures, breakdown=breakdown) if breakdown else figures,
        before,
        policy,
        is_reference=state.is_reference,
        unit=unit,
        is_successor=state.is_successor,
    )

    kept = _Kept(figures.merit, verdict.window_fired, verdict.tolerance)
    if verdict.final and not before.final:
        kept = kept._replace(final_n=figures.n, final_loss=figures.loss)
    elif verdict.final:
        kept = kept._replace(
            final_n=state.final_n, final_loss=state.final_loss, unsupported=unsupported
        )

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
        checked_at=now,
    )
    return _Judged(subject, standing, kept, claim)


def _seated(judged: Sequence[_Judged], versions: Versions, policy: Policy) -> Iterator[_Judged]:
    """Where a replacement overrules a standing's own say on membership, its reason tells."""
    seats = versions.seats({result.subject: result.claim for result in judged}, policy)
    for each in judged:
        subject, standing = each.subject, each.standing
        if (seated := subject in seats) == standing.in_ensemble:
            yield each
            continue
        note = "until then it has the place of the version before it"
        if not seated:
            note = f"replaced by {visible_name(versions.newest(subject.forecaster))}"
        reason = standing.reason if standing.final else f"{standing.reason}; {note}"
        yield each._replace(standing=replace(standing, in_ensemble=seated, reason=reason))

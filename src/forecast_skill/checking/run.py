"""A check: score one snapshot once, judge it, and write all of that or nothing."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any

from forecast_skill.checking.corrections import with_corrections
from forecast_skill.checking.guesses import guesses
from forecast_skill.checking.refit import FitBasis, refit
from forecast_skill.checking.standings import as_stored, heard, standings_of
from forecast_skill.db import probes
from forecast_skill.db.database import Database, as_json
from forecast_skill.db.limits import require_few_sources
from forecast_skill.db.policy import Policy
from forecast_skill.judging.figures import Breakdown, InPercent, Inverted, Stuck
from forecast_skill.judging.night import Judgement, judge_night
from forecast_skill.judging.questions import Questions
from forecast_skill.judging.scored import Scored, series_records
from forecast_skill.judging.subject import State, Subject, read_states
from forecast_skill.judging.versions import Versions
from forecast_skill.results import Standing

# The snapshot cannot change, so the rest of the check need not take fingerprints again.
_STORE_ANSWERS = "SELECT skill._store_answers(); SET LOCAL skill.changed_facts = '{}'"


@dataclass(frozen=True)
class Check:
    standings: list[Standing]
    notes: list[str]
    #: Of what was sound at the check before, and of a fit that failed.
    new_warnings: probes.Warnings


def run_check(
    database: Database, *, dry_run: bool = False, policy_changes: Mapping[str, Any] | None = None
) -> Check:
    """A check under any policy but the stored one is always a dry run."""
    write = not dry_run and policy_changes is None
    began = time.monotonic()
    with database.transaction(write=write):
        policy = Policy.load(database, policy_changes)
        database.value("SELECT skill._require_true_record()")
        tallies = probes.read_tallies(database)
        require_few_sources(database, len(tallies.names))
        states = read_states(database, tallies.names)
        require_few_sources(database, len(states))
        if write:
            database.connection.execute(_STORE_ANSWERS)
        else:
            database.remember_changes()
        scored = Scored.read(database, policy)
        judged = _judge_series(database, states, policy)
        records = dict.fromkeys((key for key in states if key not in judged), Questions.empty())
        records |= {Subject(name): record for name, record in scored.records.items()}

        with database.meanwhile(
            lambda: probes.for_a_check(database, tallies),
            lambda: write and database.value("SELECT skill._store_leaderboard()"),
        ) as findings:
            broken = cache(lambda: breakdowns(findings()))
            judged |= judge_night(records, states, lambda subject: broken().get(subject), policy)

        judged |= with_corrections(database, judged, states, policy)
        versions, now = Versions.read(database), database.value("SELECT now()")
        late = {row["source"] for row in _by_source(findings(), "late_answers")}
        standings = standings_of(judged, states, versions, policy, now, late)
        found = [
            *findings(),
            *probes.given_the_verdicts(database, heard(judged, states, versions, policy)),
            *probes.as_findings(database, guesses(scored.questions, policy)),
        ]
        if write:
            verdicts = as_stored(standings, judged, states)
            _store(database, verdicts, tallies.unattributed, found)
        basis = FitBasis.if_due(database, scored, policy) if write else None
        notes = [*probes.skipped_rules(database), *_left_out(scored)]

    news = {finding.probe: finding.detail for finding in found if finding.is_news}
    if basis:
        news |= refit(database, basis, began)
    return Check(list(standings.values()), notes, news)


def _judge_series(
    database: Database, states: Mapping[Subject, State], policy: Policy
) -> dict[Subject, Judgement]:
    """No model's verdict depends on another's, so each is judged as its record arrives."""
    judged: dict[Subject, Judgement] = {}
    with closing(series_records(database, policy)) as records:
        for subject, record in records:
            judged |= judge_night({subject: record}, states, lambda _: None, policy)
    return judged


def breakdowns(findings: Sequence[probes.Finding]) -> dict[Subject, Breakdown]:
    found: dict[Subject, Breakdown] = {}
    for row in _by_source(findings, "inverted_sources"):
        found[Subject(row["source"])] = Inverted(row["correlation"])
    for row in _by_source(findings, "stuck_sources"):
        found[Subject(row["source"])] = Stuck(row["probability"], row["questions"])
    for row in _by_source(findings, "percent_scale"):
        found[Subject(row["source"])] = InPercent()
    return found


def _by_source(findings: Sequence[probes.Finding], probe: str) -> list[dict[str, Any]]:
    return next((finding.by_source for finding in findings if finding.probe == probe), [])


def _store(
    database: Database, verdicts: str, unattributed: int, findings: Sequence[probes.Finding]
) -> None:
    details = {finding.probe: finding.detail for finding in findings}
    sources = {finding.probe: finding.sources for finding in findings}
    database.value(
        "SELECT skill._store_verdicts(%s, %s, %s, %s)",
        [verdicts, unattributed, as_json(details), as_json(sources)],
    )


def _left_out(scored: Scored) -> list[str]:
    undated = sum(record.left_out for record in scored.records.values())
    note = f"Left out {undated} rows that have no forecast time: the known reference needs one."
    return [note] if undated else []

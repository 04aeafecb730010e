"""Who takes part in a trial of what each source adds, read from one snapshot."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from forecast_skill.db.database import Database
from forecast_skill.db.limits import contributors, require_few_contributors, require_few_sources
from forecast_skill.db.policy import Policy
from forecast_skill.errors import Failure
from forecast_skill.judging.clock import DAY, UNDATED, as_day, is_dated
from forecast_skill.judging.scored import Scored
from forecast_skill.judging.versions import Versions

# The references but the one given, and how many others there are, with versions counted once.
_SOURCES = """
    SELECT
        coalesce(array_agg(forecaster) FILTER (WHERE is_left_out), '{}'),
        count(DISTINCT coalesce(newest, forecaster) COLLATE "C") FILTER (WHERE NOT is_left_out)
    FROM (SELECT DISTINCT forecaster FROM skill._host_rows()) AS names
    LEFT JOIN skill._sources USING (forecaster)
    LEFT JOIN skill._versions USING (forecaster),
        LATERAL (SELECT (kind = 'reference') IS TRUE AND forecaster IS DISTINCT FROM %s)
            AS reference (is_left_out)
    WHERE skill._is_named(forecaster)"""


@dataclass(frozen=True)
class Office:
    policy: Policy
    scored: Scored
    versions: Versions
    #: Whatever their standing: one that is poor alone can know something that the rest do not.
    names: list[str]
    #: The newest version of the source that is given.
    given: str | None
    fewest: int
    #: Questions that fell due before this time are only learned from. Later ones are scored too.
    since: int
    notes: list[str]

    @classmethod
    def read(
        cls,
        database: Database,
        given: str | None = None,
        fewest: int | None = None,
        since: date = date.min,
        until: date = date.max,
    ) -> Self:
        database.value("SELECT skill._require('contribution', 'question')")
        database.value("SELECT skill._require_true_record()")
        if has_period := (since, until) != (date.min, date.max):
            database.value("SELECT skill._require('a slice by period', 'resolved_at')")
        if given is not None:
            database.value("SELECT skill._require_source(%s)", [given])
        database.remember_changes()
        policy = Policy.load(database)
        fewest = fewest or policy.min_questions
        ((references, sources),) = database.connection.execute(_SOURCES, [given])
        require_few_sources(database, sources)
        newest, _ = contributors(database, fewest)
        require_few_contributors(len(newest), fewest)

        versions = Versions.read(database)
        earlier = [name for name in versions.rows if versions.newest(name) in newest]
        wanted = sorted({*newest, *earlier} - {*references})
        scored = Scored.read(database, policy, only=wanted).with_forecasts(database, policy, wanted)
        start, due = as_day(since) * DAY if has_period else UNDATED, scored.questions["due"]
        if has_period:
            is_known = is_dated(due) & (due < as_day(until) * DAY)
            known = {name: own[is_known[own["question"]]] for name, own in scored.forecasts.items()}
            scored = replace(scored, forecasts=known)
        counts = scored.questions["has_id"] & (due >= start)
        answered: dict[str, set[int]] = defaultdict(set)
        for name in scored.forecasts:
            numbers = scored.forecasts[name]["question"]
            answered[versions.newest(name)].update(numbers[counts[numbers]])
        enough = {seat for seat, own in answered.items() if len(own) >= fewest}
        if given is not None and (given := versions.newest(given)) not in enough:
            cause = f'"{given}" has fewer than {fewest} scored questions'
            cause += " in that period" * has_period
            raise Failure(cause, "Give another source, or lower --min-questions.")

        left_out = {
            "References left out": len(references),
            f"Sources left out with fewer than {fewest} questions": sources - len(enough),
        }
        notes = [f"{why}: {count:,}." for why, count in left_out.items() if count]
        names = [name for name in sorted(scored.records) if versions.newest(name) in enough]
        return cls(policy, scored, versions, names, given, fewest, start, notes)

"""Everything that the report shows, read in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from forecast_skill.db import probes
from forecast_skill.db.database import Database
from forecast_skill.db.limits import require_few_sources
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.office import Office
from forecast_skill.errors import Failure
from forecast_skill.report.ensemble import Published, Weights, read_published, read_weights
from forecast_skill.report.period import Period, within
from forecast_skill.report.series import read_models, read_overall
from forecast_skill.report.sources import read_sources
from forecast_skill.report.worth import read_office
from forecast_skill.results import Row

_BEST, _WORST = 6, 3
_LATEST_CHANGES = 8
_MOST_DISPUTED = 5

_COVERAGE = """
    SELECT * FROM skill.coverage WHERE scored + open + excluded + other_status > 0
    ORDER BY scored DESC, forecaster COLLATE "C"
"""
_HEALTH = """
    SELECT h.*, 'leaderboard' = ANY (p.shown_by) AND h.value > h.target AS bears_on_a_rank
    FROM skill.system_health AS h JOIN skill._probes AS p USING (probe)
    ORDER BY p.position
"""
_CHANGES = f"""
    SELECT * FROM skill.standing_history
    WHERE from_standing IS DISTINCT FROM to_standing AND {within("changed_at")}
"""
_LATEST = f"{_CHANGES} AND from_standing IS NOT NULL ORDER BY id DESC LIMIT {_LATEST_CHANGES}"
_OF_A_SOURCE = f"{_CHANGES} AND forecaster = %(name)s AND series IS NULL ORDER BY id"
# A choice shows the option on which the members differ most. A question that has closed is left
# out, since nobody can act on it.
_DISPUTES = f"""
    SELECT * FROM (
        SELECT DISTINCT ON (question_id)
            question_id, option, closes_at, probability, members, lowest, highest
        FROM skill.open_questions WHERE highest > lowest AND (closes_at <= now()) IS NOT TRUE
        ORDER BY question_id, highest - lowest DESC, option COLLATE "C"
    ) AS widest
    ORDER BY skill._rank_key(highest - lowest) DESC, question_id COLLATE "C" LIMIT {_MOST_DISPUTED}
"""
_QUANTILES = "SELECT * FROM skill.quantile_scores_for(since => %(since)s, until => %(until)s)"
_INTERVALS = "SELECT * FROM skill.quantile_coverage(since => %(since)s, until => %(until)s)"
_CALIBRATION = "SELECT * FROM skill.calibration(%(name)s, %(bins)s, %(since)s, %(until)s)"
_STEP = f"""
    SELECT CASE
        WHEN days <= 45 THEN 'day' WHEN days <= 270 THEN 'week' WHEN days <= 1500 THEN 'month'
        WHEN days <= 5500 THEN 'quarter' ELSE 'year'
    END
    FROM (
        SELECT max(resolved_at)::date - min(resolved_at)::date FROM skill.scored
        WHERE forecaster = ANY (%(names)s) AND resolved_at IS NOT NULL AND {within("due_at")}
    ) AS span (days)
"""
# A placeholder such as 2999-12-31 would leave no room for the real dates.
_TIMELINE = """
    SELECT * FROM skill.skill_over_time(%(name)s, %(step)s), LATERAL (
        SELECT period_start + replace('1 ' || %(step)s, '1 quarter', '3 months')::interval
    ) AS derived (period_end)
    WHERE period_end > coalesce(%(since)s, timestamptz '1800-01-01')
        AND period_start < coalesce(%(until)s, timestamptz '2300-01-01')
    ORDER BY period_start
"""


@dataclass(frozen=True)
class Profile:
    """A source that is shown in detail."""

    source: Row
    calibration: Sequence[Row]
    timeline: Sequence[Row]
    changes: Sequence[Row]


@dataclass(frozen=True)
class Snapshot:
    taken_at: datetime
    checked_at: datetime | None
    period: Period
    policy: Policy
    health: Sequence[Row]
    sources: Sequence[Row]
    coverage: Sequence[Row]
    profiles: Sequence[Profile]
    step: str | None
    """Of the timelines. There are none while resolved_at is unbound."""
    changes: Sequence[Row]
    disputes: Sequence[Row]
    models: Sequence[Row]
    overall: Sequence[Row]
    series_warnings: probes.Warnings
    quantile_models: Sequence[Row]
    intervals: Mapping[str, Sequence[Row]]
    """For each of those, its rows of skill.quantile_coverage."""
    featured: Sequence[str]
    """The sources and quantile models to plot in detail, if the reader chose any."""
    published: Published | None
    weights: Weights | None
    office: Office | str | None
    """Whose worth to try, or why there are too many. None without two sources to weigh."""


def read_snapshot(database: Database, featured: Sequence[str], period: Period) -> Snapshot:
    with database.transaction():
        require_few_sources(database)
        database.remember_changes()
        policy, limits = Policy.load(database), period.arguments
        sources = read_sources(database, period)
        scored = [source for source in sources if source["n"]]
        quantile_models = database.rows(_QUANTILES, limits)
        _require_scores(database, featured, [*scored, *quantile_models])
        chosen, step = _choose(scored, featured), None
        if database.value("SELECT skill._bound('resolved_at')"):
            step = database.value(_STEP, limits | {"names": [row["forecaster"] for row in chosen]})
        has_ids = database.value("SELECT skill._bound('question')")
        return Snapshot(
            taken_at=database.value("SELECT now()"),
            checked_at=database.value("SELECT max(checked_at) FROM skill.check_run"),
            period=period,
            policy=policy,
            health=database.rows(_HEALTH),
            sources=sources,
            coverage=database.rows(_COVERAGE),
            profiles=[_profile(database, source, step, period) for source in chosen],
            step=step,
            changes=database.rows(_LATEST, limits),
            disputes=database.rows(_DISPUTES) if has_ids else [],
            models=read_models(database, period),
            overall=read_overall(database, period),
            series_warnings=probes.about_series(database, limits),
            quantile_models=quantile_models,
            intervals=_intervals(database, period),
            featured=featured,
            published=read_published(database, period),
            weights=read_weights(database, featured, period),
            office=read_office(database, policy, period),
        )


def _require_scores(database: Database, featured: Sequence[str], scored: Sequence[Row]) -> None:
    names = {row["forecaster"] for row in scored}
    for name in featured:
        if name not in names:
            database.value("SELECT skill._require_source(%s)", [name])
            raise Failure(
                f'"{name}" is not on the leaderboard', "`forecast-skill leaderboard` says why."
            )


def _choose(sources: Sequence[Row], featured: Sequence[str]) -> Sequence[Row]:
    if not featured:
        ranked = [source for source in sources if source["rank"] is not None]
        return [*ranked[:_BEST], *ranked[_BEST:][-_WORST:]]
    by_name = {source["forecaster"]: source for source in sources}
    return [by_name[name] for name in dict.fromkeys(featured) if name in by_name]


def _intervals(database: Database, period: Period) -> Mapping[str, Sequence[Row]]:
    rows = database.rows(_INTERVALS, period.arguments)
    return {name: list(own) for name, own in groupby(rows, itemgetter("forecaster"))}


def _profile(database: Database, source: Row, step: str | None, period: Period) -> Profile:
    # Ten bins of four forecasts each would show nothing but noise.
    bins = 10 if source["n"] >= 200 else 5
    given = period.arguments | {"name": source["forecaster"], "bins": bins, "step": step}
    return Profile(
        source,
        database.rows(_CALIBRATION, given),
        database.rows(_TIMELINE, given) if step else [],
        database.rows(_OF_A_SOURCE, given),
    )

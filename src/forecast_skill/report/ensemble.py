"""What the report shows of the ensemble: how its published figures did, and its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from forecast_skill.db.database import Database
from forecast_skill.report.period import Period, within
from forecast_skill.results import Row

_MOST_CHECKS, _MOST_MEMBERS = 100, 10

_LAST_PUBLISHED = "SELECT (SELECT published_at FROM skill._figures ORDER BY id DESC LIMIT 1)"
_SCORES = """
    SELECT *, skill.skill_score(brier + difference, brier) AS published_gain
    FROM skill._published_scores(%(since)s, %(until)s)
    ORDER BY ensemble <> 'published', forecaster NULLS FIRST
"""
# A check that left no member has no weights, and still counts. Those of an earlier release, which
# kept none, do not.
_CHECKS = f"""
    SELECT id, checked_at, ensemble, total
    FROM (
        SELECT
            id, checked_at, policy ->> 'ensemble' AS ensemble,
            row_number() OVER (ORDER BY id) - 1 AS place, count(*) OVER () AS total
        FROM skill.check_run
        WHERE id >= (SELECT min(check_id) FROM skill.weight_history) AND {within("checked_at")}
    ) AS checks
    WHERE place IN (
        SELECT step * (total - 1) / (%(most)s - 1) FROM generate_series(0, %(most)s - 1) AS step)
    ORDER BY id
"""
# The mean keeps a source in view that carried the ensemble for long and has since dropped out.
_MEMBERS = """
    WITH members AS (
        SELECT
            forecaster, array_agg(check_id) AS checks, array_agg(weight) AS weights,
            coalesce(min(weight) FILTER (WHERE check_id = %(first)s), 0) AS first,
            coalesce(min(weight) FILTER (WHERE check_id = %(last)s), 0) AS last,
            sum(weight) / cardinality(%(checks)s::bigint[]) AS mean
        FROM skill.weight_history WHERE check_id = ANY (%(checks)s::bigint[])
        GROUP BY forecaster
    )
    SELECT
        forecaster, first, last, s.standing, s.final, s.pinned,
        CASE WHEN named THEN checks END AS checks, CASE WHEN named THEN weights END AS weights
    FROM (
        SELECT *, forecaster = ANY (%(featured)s) OR %(most)s >= row_number() OVER (
            ORDER BY greatest(last, mean) DESC, forecaster COLLATE "C") AS named
        FROM members
    ) AS members
    LEFT JOIN skill.standing AS s USING (forecaster)
    ORDER BY last DESC, mean DESC, forecaster COLLATE "C"
"""


@dataclass(frozen=True)
class Published:
    last_at: datetime
    scores: Sequence[Row] | None
    """The published forecast, then its rivals. None while question is unbound."""


@dataclass(frozen=True)
class Weights:
    checks: Sequence[Row]
    """An even selection, if there are many. It always has the first and the last."""
    members: Sequence[Row]
    """Each has in `weights` one for every check, which is 0 where it was no member."""
    others: Sequence[Row]


def read_published(database: Database, period: Period) -> Published | None:
    last_at = database.value(_LAST_PUBLISHED)
    if last_at is None:
        return None
    scorable = database.value("SELECT skill._bound('question')")
    return Published(last_at, database.rows(_SCORES, period.arguments) if scorable else None)


def read_weights(database: Database, featured: Sequence[str], period: Period) -> Weights | None:
    checks = database.rows(_CHECKS, period.arguments | {"most": _MOST_CHECKS})
    if not checks:
        return None
    ids = [check["id"] for check in checks]
    ends = {"first": ids[0], "last": ids[-1]}
    rows = database.rows(
        _MEMBERS, {"checks": ids, **ends, "featured": list(featured), "most": _MOST_MEMBERS}
    )
    members = [row for row in rows if row["checks"]]
    for member in members:
        held = dict(zip(member.pop("checks"), member["weights"], strict=True))
        member["weights"] = [held.get(check, 0) for check in ids]
    return Weights(checks, members, [row for row in rows if not row["weights"]])

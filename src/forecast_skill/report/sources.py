"""What the report knows of each source of probabilities, gathered into one row."""

from collections.abc import Sequence

from forecast_skill.db import equal_terms
from forecast_skill.db.database import Database
from forecast_skill.report.period import Period
from forecast_skill.results import Row

# Diagnosing this many answers takes some seconds. With more, the check's diagnoses are used.
_MOST_TO_DIAGNOSE = 200_000

# A source has a row if it has a score, a standing or late answers. The live board keeps a check's
# interval while the record is the one that the check saw.
_SOURCES = """
    SELECT
        l.rank, forecaster, l.n, l.brier, l.reference_brier, l.skill, l.time_covered,
        l.skill_low AS low, l.skill_high AS high,
        l.skill IS NOT NULL AND (s.n = l.n AND s.skill_low = l.skill_low) IS NOT TRUE
            AS approximate,
        s.standing, s.final, s.pinned, s.in_ensemble, s.reason, s.cause, w.weight,
        greatest(s.n, l.n, 0) AS record, s.skill AS record_skill, v.mendable, v.breakdown,
        r.in_use, coalesce(late.answers, 0) AS late_answers, late.is_recent AS is_newly_late,
        forecaster IN (SELECT forecaster FROM skill._versions WHERE age > 0) AS is_replaced
    FROM skill.leaderboard_for(since => %(since)s, until => %(until)s) AS l
    FULL JOIN skill.standing AS s USING (forecaster)
    LEFT JOIN (
        SELECT forecaster, mendable, grounds ->> 'breakdown' AS breakdown FROM skill._verdicts
        WHERE NOT is_series
    ) AS v USING (forecaster)
    FULL JOIN skill._late_answers() AS late USING (forecaster)
    LEFT JOIN skill.ensemble_weights AS w USING (forecaster)
    LEFT JOIN skill._sources AS r USING (forecaster)
    ORDER BY l.rank, forecaster COLLATE "C"
"""
_CORRECTIONS = """
    SELECT forecaster, mendable, recalibrated_skill, skill AS uncorrected_skill
    FROM skill._recalibrations(skill._amended_policy('{}'), %s)"""
_NOT_DIAGNOSED = dict.fromkeys(["recalibrated_skill", "uncorrected_skill"])


def read_sources(database: Database, period: Period) -> list[Row]:
    """The ranked come first, the best at the top."""
    sources = database.rows(_SOURCES, period.arguments)
    corrections = _corrections(database, [row for row in sources if row["rank"] is not None])
    return [
        {**row, **corrections.get(row["forecaster"], _NOT_DIAGNOSED)}
        for row in equal_terms.with_places(database, sources, period.arguments)
    ]


def _corrections(database: Database, ranked: Sequence[Row]) -> dict[str, dict[str, object]]:
    if not 0 < sum(source["record"] for source in ranked) <= _MOST_TO_DIAGNOSE:
        return {}
    rows = database.rows(_CORRECTIONS, [[source["forecaster"] for source in ranked]])
    return {row["forecaster"]: row for row in rows}

-- In SQL, since PL/pgSQL allows no argument to share its name with a column of the result.
CREATE OR REPLACE FUNCTION skill.skill_over_time(
    forecaster text DEFAULT NULL, period text DEFAULT 'month'
)
RETURNS TABLE (
    forecaster text,
    period_start date,
    n bigint,
    brier float8,
    skill float8,
    cumulative_n bigint,
    cumulative_brier float8,
    cumulative_skill float8
)
LANGUAGE sql STABLE
AS $$
    SELECT skill._require_period('skill over time', period);
    SELECT skill._require_source(forecaster) WHERE forecaster IS NOT NULL;

    SELECT
        p.forecaster, start,
        min(p.n) FILTER (WHERE NOT is_cumulative),
        min(p.brier) FILTER (WHERE NOT is_cumulative),
        min(p.skill) FILTER (WHERE NOT is_cumulative),
        min(p.n) FILTER (WHERE is_cumulative),
        min(p.brier) FILTER (WHERE is_cumulative),
        min(p.skill) FILTER (WHERE is_cumulative)
    FROM skill._periods(skill_over_time.forecaster, period) AS p
    GROUP BY p.forecaster, start
    ORDER BY p.forecaster COLLATE "C", start;
$$;

COMMENT ON FUNCTION skill.skill_over_time IS
'Skill in each day, week, month, quarter or year of resolution, and up to its end, as
skill.leaderboard_for would give them, but a choice question keeps the reference of the whole
record. Periods are in the bound time zone. NULL means everyone.';

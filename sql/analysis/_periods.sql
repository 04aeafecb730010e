CREATE OR REPLACE FUNCTION skill._periods(source text, period text)
RETURNS TABLE (
    forecaster text, start date, is_cumulative boolean, n bigint, brier float8, skill float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy('{}');
    pooled boolean := policy.reference = 'pooled';
    zone text := skill._zone();
BEGIN
    RETURN QUERY
    -- The base rate of yes/no questions is that of each slice, so it is applied to their sums.
    WITH periods AS (
        SELECT
            forecaster, skill._period_start(due_at, period, zone) AS start,
            count(*)::float8 AS n, sum(time_covered) AS time, sum(time_covered * loss) AS loss,
            sum(CASE WHEN moves THEN 0 ELSE time_covered * reference_loss END) AS fixed_covered,
            sum(CASE WHEN moves THEN 0 ELSE time_silent * reference_loss END) AS fixed_silent,
            sum(time_covered) FILTER (WHERE moves) AS covered,
            sum(time_covered * outcome::integer) FILTER (WHERE moves) AS covered_yes,
            sum(time_silent) FILTER (WHERE moves) AS silent,
            sum(time_silent * outcome::integer) FILTER (WHERE moves) AS silent_yes
        FROM
            skill._scored(policy, sources => CASE
                WHEN NOT pooled AND source IS NOT NULL THEN ARRAY[source] END),
            LATERAL (SELECT outcome IS NOT NULL AND policy.reference <> 'known' AS moves) AS rate
        WHERE due_at IS NOT NULL
        GROUP BY 1, 2
    ),
    slices AS (
        SELECT
            *, FALSE AS is_cumulative, sum(covered_yes) OVER pool / sum(covered) OVER pool AS rate
        FROM periods
        WINDOW pool AS (PARTITION BY CASE WHEN NOT pooled THEN forecaster END, start)
        UNION ALL
        SELECT
            forecaster, start, sum(n) OVER own, sum(time) OVER own, sum(loss) OVER own,
            sum(fixed_covered) OVER own, sum(fixed_silent) OVER own, sum(covered) OVER own,
            sum(covered_yes) OVER own, sum(silent) OVER own, sum(silent_yes) OVER own,
            TRUE, sum(covered_yes) OVER pool / sum(covered) OVER pool
        FROM periods
        WINDOW
            own AS (PARTITION BY forecaster ORDER BY start),
            pool AS (PARTITION BY CASE WHEN NOT pooled THEN forecaster END ORDER BY start)
    )
    SELECT
        forecaster, start, is_cumulative, n::bigint, loss / time,
        skill.skill_score(loss + in_silence, in_covered_time + in_silence)
    FROM slices, LATERAL (
        SELECT
            fixed_covered + skill._loss_of_rate(covered, covered_yes, rate) AS in_covered_time,
            fixed_silent + skill._loss_of_rate(silent, silent_yes, rate) AS in_silence
    ) AS reference_loss
    WHERE source IS NULL OR forecaster = source;
END
$$;

COMMENT ON FUNCTION skill._periods IS
'The scores of one source, or of all, in each period and up to its end.';

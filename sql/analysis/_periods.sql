CREATE OR REPLACE FUNCTION skill._periods(source text, period text)
RETURNS TABLE (
    forecaster text, start date, is_cumulative boolean, n float8, loss float8, reference_loss float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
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
            count(*)::float8 AS n,
            sum(CASE WHEN moves THEN time_covered * loss ELSE ranked_loss END) AS loss,
            sum(CASE WHEN moves THEN 0 ELSE reference_loss END) AS fixed,
            count(*) FILTER (WHERE moves)::float8 AS asked,
            count(*) FILTER (WHERE moves AND outcome)::float8 AS yes,
            sum(1 - time_covered) FILTER (WHERE moves) AS gap,
            sum((1 - time_covered) * outcome::integer) FILTER (WHERE moves) AS gap_on_yes,
            sum(weight) FILTER (WHERE moves) AS weight,
            sum(weight * outcome::integer) FILTER (WHERE moves) AS weight_of_yes
        FROM
            skill._scored(policy, only_source => CASE WHEN NOT pooled THEN source END),
            LATERAL (SELECT options IS NULL AND policy.reference <> 'known' AS moves) AS rate
        WHERE due_at IS NOT NULL
        GROUP BY 1, 2
    ),
    slices AS (
        SELECT
            forecaster, start, n, loss, fixed, asked, yes, gap, gap_on_yes, FALSE AS is_cumulative,
            sum(weight_of_yes) OVER pool / sum(weight) OVER pool AS rate
        FROM periods
        WINDOW pool AS (PARTITION BY CASE WHEN NOT pooled THEN forecaster END, start)
        UNION ALL
        SELECT
            forecaster, start, sum(n) OVER own, sum(loss) OVER own, sum(fixed) OVER own,
            sum(asked) OVER own, sum(yes) OVER own, sum(gap) OVER own, sum(gap_on_yes) OVER own,
            TRUE, sum(weight_of_yes) OVER pool / sum(weight) OVER pool
        FROM periods
        WINDOW
            own AS (PARTITION BY forecaster ORDER BY start),
            pool AS (PARTITION BY CASE WHEN NOT pooled THEN forecaster END ORDER BY start)
    )
    SELECT
        forecaster, start, is_cumulative, n, loss + skill._loss_of_rate(gap, gap_on_yes, rate),
        fixed + skill._loss_of_rate(asked, yes, rate)
    FROM slices
    WHERE source IS NULL OR forecaster = source;
END
$$;

COMMENT ON FUNCTION skill._periods IS
'The total losses of one source, or of all, in each period and up to its end.';

CREATE OR REPLACE FUNCTION skill.quantile_coverage(
    series text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL
)
RETURNS TABLE (forecaster text, nominal float8, n bigint, coverage float8)
-- Planned without its arguments, it would sort the rows that the primary key has in order.
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT
        forecaster, (1000000 - 2 * lower_end)::float8 / 1000000, count(*),
        avg(skill._covers(levels, misses, lower_end)::float8)
    FROM skill._quantile_forecasts AS f, unnest(levels) AS lower_end
    WHERE f.actual IS NOT NULL AND f.reason IS NULL
        AND lower_end < 500000 AND 1000000 - lower_end = ANY (levels)
        AND (quantile_coverage.horizon IS NULL OR f.horizon = quantile_coverage.horizon)
        AND (quantile_coverage.series IS NULL OR f.series = quantile_coverage.series)
        AND skill._in_slice(f.target_at, NULL, since, until, NULL)
    GROUP BY forecaster, lower_end
    ORDER BY forecaster COLLATE "C", lower_end DESC;
END
$$;

COMMENT ON FUNCTION skill.quantile_coverage IS
'For each model and central interval: the share of actuals that it should hold (nominal), the scored
forecasts that have it (n), and the share that it held, ends included (coverage).';

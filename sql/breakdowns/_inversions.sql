CREATE OR REPLACE FUNCTION skill._inversions()
RETURNS TABLE (forecaster text, correlation float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    opposed constant float8 := -0.6;
    since timestamptz := coalesce((SELECT * FROM skill._lately(30)), now());
    cleared text[] := ARRAY(
        SELECT forecaster FROM skill._agreement(since)
        GROUP BY forecaster
        HAVING max(day) FILTER (WHERE correlation >= 0)
            > coalesce(max(day) FILTER (WHERE correlation <= opposed), '-infinity'));
BEGIN
    RETURN QUERY
    WITH inverted AS (
        SELECT
            forecaster, max(day) AS last_paired,
            (array_agg(correlation ORDER BY day DESC))[1] AS correlation
        FROM skill._agreement('-infinity', cleared)
        GROUP BY forecaster
        HAVING max(day) FILTER (WHERE correlation <= opposed AND earlier >= 0.3)
            > coalesce(max(day) FILTER (WHERE correlation >= 0), '-infinity')
    )
    SELECT (array_agg(version ORDER BY forecast_at DESC))[1], correlation
    FROM inverted JOIN skill._heard USING (forecaster)
    WHERE EXISTS (SELECT FROM inverted)
    GROUP BY forecaster, correlation
    HAVING count(*) FILTER (WHERE day > last_paired) < 25;
END
$$;

COMMENT ON FUNCTION skill._inversions IS
'Sources that turned against the others after agreeing with them, and have neither turned back nor
gone 25 forecasts without a pair. Each is named by the version that spoke last.';

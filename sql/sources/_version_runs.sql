CREATE OR REPLACE FUNCTION skill._version_runs()
RETURNS TABLE (
    forecaster text, newest text, began timestamptz, ended timestamptz, succeeded timestamptz
)
LANGUAGE plpgsql STABLE ROWS 10
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    names text[] := ARRAY(SELECT forecaster FROM skill._versions);
BEGIN
    RETURN QUERY
    WITH runs AS (
        SELECT forecaster, min(forecast_at) AS began, max(forecast_at) AS last
        FROM skill._rows
        WHERE names <> '{}' AND forecaster = ANY (names)
            AND forecast_at IS NOT NULL AND NOT skill._is_future(forecast_at)
            AND is_sound AND NOT is_void
        GROUP BY forecaster
    )
    SELECT
        forecaster, newest, began,
        CASE WHEN count(*) OVER later > 0 THEN greatest(min(began) OVER later, last) END,
        min(began) OVER later
    FROM runs INNER JOIN skill._versions USING (forecaster)
    WINDOW later AS (
        PARTITION BY newest ORDER BY age ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);
END
$$;

COMMENT ON FUNCTION skill._version_runs IS
'When each version ran: from its first forecast to a later version''s first, when it was succeeded,
or to its own last if that is later. It has no end until a later version has forecast. A draft or
void row is no forecast.';

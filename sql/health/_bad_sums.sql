CREATE OR REPLACE FUNCTION skill._bad_sums()
-- One row. As a set, it is found in parallel.
RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
AS $$
BEGIN
    RETURN QUERY
    SELECT jsonb_object_agg(instant, TRUE)
    FROM (
        SELECT coalesce(skill._instant_key(forecaster, question_id, forecast_at), 0) AS instant
        FROM skill._forecasts()
        WHERE is_choice
        GROUP BY 1
        HAVING skill._sums_to_one(sum(least(abs(probability), 2)) FILTER (WHERE probability <> 0))
            IS NOT TRUE
    ) AS forecasts;
END
$$;

COMMENT ON FUNCTION skill._bad_sums IS
'The instant keys of the choice forecasts, open or not, that do not sum to about 1.';

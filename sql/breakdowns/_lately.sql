CREATE OR REPLACE FUNCTION skill._lately(VARIADIC looks integer[])
RETURNS SETOF timestamptz
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET jit = off
AS $$
    WITH questions AS MATERIALIZED (
        SELECT
            max(forecast_at) - CASE WHEN question_id IS NULL THEN 14 ELSE 0 END * interval '24h'
                AS since,
            row_number() OVER (ORDER BY max(forecast_at) DESC) AS age
        FROM skill._forecasts()
        WHERE forecast_at BETWEEN '0001-01-01Z' AND now()
        GROUP BY question_id
        ORDER BY age LIMIT looks[cardinality(looks)]
    )
    SELECT DISTINCT date_trunc('day', min(since), 'UTC')
    FROM unnest(looks) AS look INNER JOIN questions ON age <= look
    GROUP BY look
    ORDER BY 1 DESC
$$;

COMMENT ON FUNCTION skill._lately IS
'For each of those rising numbers, the day since which so many questions were forecast, or two weeks
of rows without one. Those forecasts clear most sources of suspicion, which spares sorting the rest.
No result depends on which days they are.';

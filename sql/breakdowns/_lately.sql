CREATE OR REPLACE FUNCTION skill._lately()
-- One row. As a set, it is found in parallel.
RETURNS SETOF timestamptz
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET jit = off
AS $$
    SELECT date_trunc('day', coalesce(min(since), now()), 'UTC')
    FROM (
        SELECT max(forecast_at) - CASE WHEN question_id IS NULL THEN 14 ELSE 0 END * interval '24h'
        FROM skill._forecasts()
        WHERE forecast_at BETWEEN '0001-01-01Z' AND now()
        GROUP BY question_id
        ORDER BY max(forecast_at) DESC LIMIT 30
    ) AS questions (since)
$$;

COMMENT ON FUNCTION skill._lately IS
'The day since which 30 questions were forecast, or two weeks of rows without one. Those
forecasts clear most sources of suspicion, which spares sorting the rest. No result
depends on which day it is.';

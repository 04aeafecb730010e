CREATE OR REPLACE FUNCTION skill._lately()
-- One row. As a set, it is found in parallel.
RETURNS SETOF timestamptz
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET jit = off
AS $$
    SELECT date_trunc('day', min(forecast_at), 'UTC')
    FROM (
        SELECT max(forecast_at) AS forecast_at FROM skill._heard
        GROUP BY question_id
        ORDER BY 1 DESC LIMIT 40
    ) AS questions
$$;

COMMENT ON FUNCTION skill._lately IS
'The day since which 40 questions were forecast. Those forecasts clear most sources of suspicion,
which spares sorting the rest. No result depends on which day it is.';

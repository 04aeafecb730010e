CREATE OR REPLACE FUNCTION skill._lately()
RETURNS TABLE (since timestamptz, questions text[])
LANGUAGE sql STABLE ROWS 1
SET work_mem = '64MB'
SET jit = off
AS $$
    WITH questions AS (
        SELECT question_id, max(forecast_at) AS last FROM skill._host_rows()
        WHERE NOT skill._is_future(forecast_at) GROUP BY question_id
    ),
    newest AS (
        SELECT last - CASE WHEN question_id IS NULL THEN 14 ELSE 0 END * interval '24h' AS since
        FROM questions ORDER BY last DESC NULLS LAST LIMIT 30
    )
    SELECT since, ARRAY(SELECT question_id FROM questions WHERE last >= since)
    FROM (SELECT date_trunc('day', min(since), 'UTC') AS since FROM newest) AS day
$$;

COMMENT ON FUNCTION skill._lately IS
'The day since which 30 questions were forecast, or two weeks of rows without one, and all the
questions that were. No result depends on which day it is.';

CREATE OR REPLACE FUNCTION skill._first_options()
-- One row. As a set, it is found in parallel.
RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
SET work_mem = '64MB'
SET jit = off
AS $$
BEGIN
    RETURN QUERY
    SELECT jsonb_object_agg(question_id, option)
    FROM (
        SELECT question_id COLLATE "C", min(option COLLATE "C") AS option
        FROM skill._forecasts()
        WHERE is_choice AND question_id IS NOT NULL
        GROUP BY 1
    ) AS questions;
END
$$;

COMMENT ON FUNCTION skill._first_options IS
'Each choice question, with the option whose name comes first. Unlike a join, a look-up in this
leaves a pass over the host free to run in parallel.';

CREATE OR REPLACE FUNCTION skill._rows_per_answer()
-- One row. PostgreSQL runs a query in parallel for RETURN QUERY, and not for RETURN.
RETURNS SETOF float8
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    -- A check asks once, and leaves the answer there until its transaction ends.
    known float8 := nullif(current_setting('skill._rows_per_answer', TRUE), '');
BEGIN
    -- A sample of the answers among the first 128,000 rows or so may show that there are many.
    known := coalesce(known, (
        SELECT count(*)::float8 / nullif(count(DISTINCT key), 0)
        FROM (SELECT key FROM skill._answer_keys WHERE key % 64 = 0 LIMIT 2000) AS sample
        HAVING count(*) >= 2 * count(DISTINCT key)));
    RETURN QUERY
    -- Sorting bare integers is twice as fast as hashing them into as many groups. The FILTER
    -- changes no count: without it, PostgreSQL 18 sorts whole rows, and spills to disk.
    SELECT coalesce(known, count(*)::float8 / nullif(
        count(DISTINCT key) FILTER (WHERE question_id IS NOT NULL), 0), 1)
    FROM skill._answer_keys WHERE known IS NULL;
END
$$;

COMMENT ON FUNCTION skill._rows_per_answer IS
'About how many yes/no rows a source has on a question. It is 1 only if none has two.';

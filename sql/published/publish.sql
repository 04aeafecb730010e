CREATE OR REPLACE FUNCTION skill.publish()
RETURNS bigint
LANGUAGE sql
SET row_security = off
SET jit = off
AS $$
    -- A lock alone would let a REPEATABLE READ caller go on without seeing the publish before it.
    INSERT INTO skill._publishing DEFAULT VALUES
    ON CONFLICT (only_row) DO UPDATE SET turn = DEFAULT;

    SELECT skill._store_published(
        array_agg(question_id), array_agg(probability), array_agg(members))
    FROM skill.ensemble_forecast AS f
    -- The order of a sum can move its last digits, which is no news.
    WHERE probability IS NOT NULL AND (abs(probability - (
        SELECT p.probability FROM skill._published AS p
        WHERE p.question_id = f.question_id COLLATE "default"
        -- With a bare id, the planner may walk the whole key for a question that has no row.
        ORDER BY p.id + 0 DESC LIMIT 1
    )) < 1e-9) IS NOT TRUE;
$$;

COMMENT ON FUNCTION skill.publish IS
'Adds each open question whose figure has changed to skill.published. Returns how many.';

REVOKE ALL ON FUNCTION skill.publish FROM public;

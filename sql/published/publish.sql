CREATE OR REPLACE FUNCTION skill.publish()
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
SET jit = off
AS $$
BEGIN
    PERFORM skill._refuse_hidden_rows(current_user);

    -- A lock alone would let a REPEATABLE READ caller go on without seeing the publish before it.
    INSERT INTO skill._publishing DEFAULT VALUES
    ON CONFLICT (only_row) DO UPDATE SET turn = DEFAULT;

    RETURN skill._store_published(
        array_agg(f.question_id), array_agg(f.probability), array_agg(f.members),
        array_agg(f.by_option))
    FROM (
        SELECT question_id, probability, members, NULL::jsonb AS by_option
        FROM skill.ensemble_forecast WHERE question_id IS NOT NULL
        UNION ALL
        SELECT question_id, NULL, min(members), jsonb_object_agg(option, probability)
        FROM skill.choice_ensemble_forecast WHERE question_id IS NOT NULL
        GROUP BY question_id
    ) AS f
    LEFT JOIN LATERAL (
        SELECT p.probability, p.by_option FROM skill._figures AS p
        WHERE p.question_id = f.question_id COLLATE "default"
        -- With a bare id, the planner may walk the whole key for a question that has no row.
        ORDER BY p.id + 0 DESC LIMIT 1
    ) AS last ON TRUE
    -- The order of a sum can move its last digits, which is no news. No figure counts as -1.
    WHERE abs(coalesce(f.probability, -1) - coalesce(last.probability, -1)) >= 1e-9 OR EXISTS (
        SELECT FROM jsonb_each_text(f.by_option)
        WHERE abs(coalesce(value::float8, -1) - coalesce((last.by_option ->> key)::float8, -1))
            >= 1e-9);
END
$$;

COMMENT ON FUNCTION skill.publish IS
'Adds each open question whose figure has changed, even to NULL, to skill.published. Counts them.';

REVOKE ALL ON FUNCTION skill.publish FROM public;

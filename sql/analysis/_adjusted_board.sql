CREATE OR REPLACE FUNCTION skill._adjusted_board(
    policy skill.policy,
    fewest integer,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL
)
RETURNS TABLE (
    forecaster text, n bigint, base_rate float8, brier float8, reference_brier float8, skill float8,
    std_error float8, time_covered float8, adjusted_rank bigint, shared bigint,
    adjusted_brier float8, peer_score float8, linked_to integer, answered float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH board AS MATERIALIZED (
        SELECT
            forecaster, n, base_rate, brier, reference_brier, skill, std_error, time_covered,
            answers
        FROM skill._board(policy, since, until, only_topic)
    ),
    records AS MATERIALIZED (SELECT array_agg(answers) FROM board)
    SELECT
        forecaster, n, base_rate, brier, reference_brier, skill, std_error, time_covered,
        CASE WHEN count(*) OVER linked > 1 THEN rank() OVER (linked ORDER BY fitted_brier) END,
        -- A fit can leave the range of a Brier score. The rank keeps its order.
        shared, least(greatest(fitted_brier, 0), 1), peer_score, linked_to, answered
    FROM board
    INNER JOIN skill._adjusted_scores((TABLE records)) USING (forecaster)
    LEFT JOIN skill._answered(policy, (TABLE records)) USING (forecaster)
    WHERE n >= fewest
    WINDOW linked AS (PARTITION BY linked_to);
END
$$;

COMMENT ON FUNCTION skill._adjusted_board IS
'The rows of skill._board that have at least fewest questions, ranked on equal terms, and with the
share of the questions that each answered.';

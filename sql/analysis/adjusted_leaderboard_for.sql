CREATE OR REPLACE FUNCTION skill.adjusted_leaderboard_for(
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL
)
RETURNS TABLE (
    comparison_group bigint,
    rank bigint,
    forecaster text,
    n bigint,
    shared bigint,
    brier float8,
    adjusted_brier float8,
    brier_index float8,
    peer_score float8,
    note text,
    time_covered float8,
    answered float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    fewest integer := skill._rank_minimum(min_questions);
BEGIN
    PERFORM skill._require('the adjusted leaderboard', 'question');
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;

    RETURN QUERY
    WITH listed AS (
        SELECT
            *,
            count(*) OVER () AS everyone,
            count(*) OVER linked AS comparable,
            min(forecaster COLLATE "C") OVER linked AS first_name
        FROM skill._adjusted_board(skill._amended_policy('{}'), fewest, since, until, topic)
        WINDOW linked AS (PARTITION BY linked_to)
    )
    SELECT
        dense_rank() OVER (ORDER BY comparable DESC, first_name),
        adjusted_rank, forecaster, n, shared, brier, adjusted_brier,
        skill.brier_index(adjusted_brier), peer_score,
        CASE
            WHEN comparable = 1 THEN 'not comparable: no question links it to another source here'
            WHEN comparable < everyone THEN 'not comparable with other groups: no shared question'
        END,
        time_covered, answered
    FROM listed
    ORDER BY 1, 2, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.adjusted_leaderboard_for IS
'skill.adjusted_leaderboard, fitted to a slice. The arguments are as in skill.leaderboard_for.';

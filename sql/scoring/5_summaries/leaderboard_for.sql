CREATE OR REPLACE FUNCTION skill.leaderboard_for(
    reference text DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL
)
RETURNS TABLE (
    rank bigint,
    forecaster text,
    n bigint,
    base_rate float8,
    brier float8,
    reference_brier float8,
    skill float8,
    std_error float8,
    brier_index float8,
    time_covered float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'reference', reference,
        'forecast', coalesce(forecast, CASE WHEN lead_days IS NOT NULL THEN 'lead' END),
        'lead_days', lead_days)));
    -- This minimum is for a rank alone: a family's rates keep the policy's.
    fewest integer := skill._rank_minimum(min_questions);
BEGIN
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;

    RETURN QUERY
    SELECT
        rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
        time_covered
    FROM skill._summaries(policy, since, until, topic, fewest)
    WHERE is_listed
    ORDER BY rank, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.leaderboard_for IS
'The live leaderboard, for questions due in [since, until). NULL means the policy, or all.
lead_days without a forecast implies "lead".';

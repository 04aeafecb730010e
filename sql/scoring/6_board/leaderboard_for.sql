CREATE OR REPLACE FUNCTION skill.leaderboard_for(
    reference text DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    against text DEFAULT NULL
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
    time_covered float8,
    skill_low float8,
    skill_high float8
)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    used skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'reference', reference,
        'forecast', coalesce(forecast, CASE WHEN lead_days IS NOT NULL THEN 'lead' END),
        'lead_days', lead_days)));
    -- This minimum is for a rank alone: a family's rates keep the policy's.
    fewest integer := skill._rank_minimum(min_questions);
BEGIN
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;
    PERFORM skill._require('skill against a source', 'question'), skill._require_source(against)
    WHERE against IS NOT NULL;
    IF num_nonnulls(reference, against) = 2 THEN
        RAISE 'give a reference or a source to score against, not both'
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    SELECT * FROM skill._live_board(used, fewest, since, until, topic, against => against);
END
$$;

COMMENT ON FUNCTION skill.leaderboard_for IS
'The live leaderboard, for questions due in [since, until). NULL means the policy, or all.
lead_days without a forecast implies "lead". against makes that source the reference, on the
questions and the time that each shares with it.';

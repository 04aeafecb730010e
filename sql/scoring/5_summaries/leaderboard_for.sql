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
#variable_conflict use_column
DECLARE
    used skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'reference', reference,
        'forecast', coalesce(forecast, CASE WHEN lead_days IS NOT NULL THEN 'lead' END),
        'lead_days', lead_days)));
    -- This minimum is for a rank alone: a family's rates keep the policy's.
    fewest integer := skill._rank_minimum(min_questions);
    is_as_checked boolean;
BEGIN
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;
    PERFORM skill._require('skill against a source', 'question'), skill._require_source(against)
    WHERE against IS NOT NULL;
    IF num_nonnulls(reference, against) = 2 THEN
        RAISE 'give a reference or a source to score against, not both'
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    IF skill._hidden_from(current_user) IS NULL THEN
        SELECT c.policy = to_jsonb(used) INTO is_as_checked
        FROM skill.check_run AS c ORDER BY c.id DESC LIMIT 1;
    END IF;

    RETURN QUERY
    WITH board AS (
        SELECT * FROM skill._summaries(
            used, since, until, topic, fewest, with_spread => TRUE, against => against)
        WHERE is_listed
    ),
    student AS MATERIALIZED (
        SELECT df, skill._t_critical(used.confidence, df) AS t FROM board GROUP BY df
    )
    SELECT
        rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
        time_covered, coalesce(low, skill - t * spread),
        coalesce(high, CASE WHEN t * spread >= 0 THEN least(skill + t * spread, 1) END)
    FROM board LEFT JOIN student USING (df)
    -- While a record is the one that the last check resampled, it keeps that check's interval.
    LEFT JOIN (
        SELECT forecaster, n, skill, skill_low, skill_high FROM skill._verdicts
        WHERE is_as_checked AND NOT is_series
    ) AS checked (name, count, score, low, high)
        ON name = forecaster AND count = n AND abs(score - skill) < 1e-9
    ORDER BY rank, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.leaderboard_for IS
'The live leaderboard, for questions due in [since, until). NULL means the policy, or all.
lead_days without a forecast implies "lead". against makes that source the reference, on the
questions and the time that each shares with it.';

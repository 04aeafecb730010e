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
        'lead_days', lead_days,
        'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END)));
BEGIN
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;

    RETURN QUERY
    SELECT
        CASE WHEN score IS NOT NULL THEN
            rank() OVER (ORDER BY skill._rank_key(score) DESC NULLS LAST) END,
        s.forecaster,
        s.n,
        s.base_rate,
        s.loss / s.n,
        s.reference_loss / s.n,
        score,
        -- The delta method for a ratio of sums: the spread of loss - ratio * reference loss.
        sqrt(greatest(
            s.loss_squared - 2 * ratio * s.loss_by_reference + ratio ^ 2 * s.reference_squared, 0
        ) * s.n / nullif(s.n - 1, 0)) / nullif(s.reference_loss, 0),
        skill.brier_index(s.loss / s.n),
        1 - s.gap / s.n
    FROM
        skill._loss_sums(policy, since, until, topic, fresh_only => false) AS s,
        LATERAL (
            SELECT
                skill.skill_score(s.loss, s.reference_loss) AS score,
                s.loss / nullif(s.reference_loss, 0) AS ratio
        ) AS derived
    WHERE s.n >= policy.min_questions
    ORDER BY 1, s.forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.leaderboard_for IS
'The live leaderboard, for questions resolved in [since, until). NULL means the policy, or all.
lead_days without a forecast implies "lead".';

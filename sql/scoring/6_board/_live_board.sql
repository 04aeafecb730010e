CREATE OR REPLACE FUNCTION skill._live_board(
    policy skill.policy,
    fewest integer,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    sources text[] DEFAULT NULL,
    against text DEFAULT NULL
)
RETURNS TABLE (
    rank bigint, forecaster text, n bigint, base_rate float8, brier float8, reference_brier float8,
    skill float8, std_error float8, brier_index float8, time_covered float8, skill_low float8,
    skill_high float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    is_as_checked boolean;
BEGIN
    IF skill._hidden_from(current_user) IS NULL THEN
        SELECT c.policy = to_jsonb(_live_board.policy) INTO is_as_checked
        FROM skill.check_run AS c ORDER BY c.id DESC LIMIT 1;
    END IF;

    RETURN QUERY
    WITH board AS MATERIALIZED (
        SELECT
            forecaster, n, base_rate, brier, reference_brier, skill, std_error, time_covered, spread
        FROM skill._board(policy, since, until, only_topic, sources, against => against)
        WHERE n >= fewest
    ),
    student AS MATERIALIZED (
        SELECT (spread).df, skill._t_critical(policy.confidence, (spread).df) AS t
        FROM board GROUP BY 1
    )
    SELECT
        CASE WHEN skill IS NOT NULL
            THEN rank() OVER (ORDER BY skill._rank_key(skill) DESC NULLS LAST) END,
        forecaster, n, base_rate, brier, reference_brier, skill, std_error,
        skill.brier_index(brier), time_covered, coalesce(low, skill - t * (spread).error),
        coalesce(high, CASE
            WHEN t * (spread).error >= 0 THEN least(skill + t * (spread).error, 1) END)
    FROM board LEFT JOIN student ON df = (spread).df
    -- While a record is the one that the last check resampled, it keeps that check's interval.
    LEFT JOIN (
        SELECT forecaster, n, skill, skill_low, skill_high FROM skill._verdicts
        WHERE is_as_checked AND NOT is_series
    ) AS checked (name, count, score, low, high)
        ON name = forecaster AND count = n AND abs(score - skill) < 1e-9
    ORDER BY 1, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill._live_board IS
'The rows of skill._board that have at least fewest questions, with their ranks and intervals.';

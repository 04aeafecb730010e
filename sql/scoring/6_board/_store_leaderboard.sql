CREATE OR REPLACE FUNCTION skill._store_leaderboard()
RETURNS bigint
LANGUAGE plpgsql
AS $$
DECLARE
    used skill.policy := skill._amended_policy('{}');
    sources bigint;
BEGIN
    -- Unlike TRUNCATE, this leaves readers with the old rows until the commit.
    DELETE FROM skill._leaderboard;

    INSERT INTO skill._leaderboard
    SELECT
        CASE WHEN b.skill IS NOT NULL
            THEN rank() OVER (ORDER BY skill._rank_key(b.skill) DESC NULLS LAST) END,
        forecaster, n, base_rate, brier, reference_brier, b.skill, std_error,
        skill.brier_index(brier), now(), time_covered,
        jsonb_strip_nulls(jsonb_build_object(
            'reference', used.reference, 'forecast', used.forecast,
            'deadline_days', used.deadline_days,
            'lead_days', CASE used.forecast WHEN 'lead' THEN used.lead_days END)),
        adjusted_rank, linked_to, answered
    FROM skill._adjusted_board(used, used.min_questions) AS b;

    GET DIAGNOSTICS sources = ROW_COUNT;
    RETURN sources;
END
$$;

COMMENT ON FUNCTION skill._store_leaderboard IS 'Replaces skill.leaderboard, and counts its rows.';

REVOKE ALL ON FUNCTION skill._store_leaderboard FROM public;

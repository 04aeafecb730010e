CREATE OR REPLACE FUNCTION skill._store_leaderboard(board json)
RETURNS bigint
LANGUAGE sql
AS $$
    -- Unlike TRUNCATE, this leaves readers with the old rows until the commit.
    DELETE FROM skill._leaderboard;

    INSERT INTO skill._leaderboard
    SELECT
        rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
        now(), time_covered, (
            SELECT jsonb_strip_nulls(jsonb_build_object(
                'reference', reference, 'forecast', forecast, 'deadline_days', deadline_days,
                'lead_days', CASE forecast WHEN 'lead' THEN lead_days END))
            FROM skill.policy),
        adjusted_rank
    FROM json_populate_recordset(NULL::skill._leaderboard, board);

    SELECT coalesce(json_array_length(board), 0)::bigint;
$$;

COMMENT ON FUNCTION skill._store_leaderboard IS
'Replaces skill.leaderboard by those rows of skill._summaries, and counts them.';

REVOKE ALL ON FUNCTION skill._store_leaderboard FROM public;

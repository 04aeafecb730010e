CREATE OR REPLACE FUNCTION skill.refresh()
RETURNS bigint
LANGUAGE sql
-- Off means an error wherever a policy would hide rows, instead of a ranking of the rest.
SET row_security = off
AS $$
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    -- Unlike TRUNCATE, this leaves readers with the old rows until the commit.
    DELETE FROM skill._leaderboard;

    WITH stored AS (
        INSERT INTO skill._leaderboard
        SELECT
            rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
            now(), time_covered, (
                SELECT jsonb_strip_nulls(jsonb_build_object(
                    'reference', reference, 'forecast', forecast,
                    'lead_days', CASE forecast WHEN 'lead' THEN lead_days END))
                FROM skill.policy)
        FROM skill.leaderboard_for()
        RETURNING 1
    )
    SELECT count(*) FROM stored;
$$;

COMMENT ON FUNCTION skill.refresh IS
'Recomputes skill.leaderboard without blocking its readers. Returns the number of sources on it.';

REVOKE ALL ON FUNCTION skill.refresh FROM public;

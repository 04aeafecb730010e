CREATE OR REPLACE FUNCTION skill.refresh()
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
-- JSON then holds every digit, whatever the session's setting.
SET extra_float_digits = 1
AS $$
BEGIN
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    PERFORM skill._refuse_hidden_rows(current_user);

    RETURN skill._store_leaderboard(json_agg(board))
    FROM skill._summaries(skill._amended_policy('{}'), with_adjustment => TRUE) AS board
    WHERE is_listed;
END
$$;

COMMENT ON FUNCTION skill.refresh IS
'Recomputes skill.leaderboard without blocking its readers. Returns the number of sources on it.';

REVOKE ALL ON FUNCTION skill.refresh FROM public;

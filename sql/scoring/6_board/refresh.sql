CREATE OR REPLACE FUNCTION skill.refresh()
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
AS $$
BEGIN
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    PERFORM skill._refuse_hidden_rows(current_user);
    PERFORM skill._store_answers();
    RETURN skill._store_leaderboard();
END
$$;

COMMENT ON FUNCTION skill.refresh IS
'Stores the answers of the questions that have changed, and recomputes skill.leaderboard, without
blocking readers. Returns the number of sources on it.';

REVOKE ALL ON FUNCTION skill.refresh FROM public;

CREATE OR REPLACE FUNCTION skill.refresh()
RETURNS bigint
LANGUAGE sql
-- Off means an error wherever a policy would hide rows, instead of a ranking of the rest.
SET row_security = off
-- JSON then holds every digit, whatever the session's setting.
SET extra_float_digits = 1
AS $$
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    SELECT skill._store_leaderboard(json_agg(board))
    FROM skill._summaries(skill._amended_policy('{}')) AS board WHERE is_listed;
$$;

COMMENT ON FUNCTION skill.refresh IS
'Recomputes skill.leaderboard without blocking its readers. Returns the number of sources on it.';

REVOKE ALL ON FUNCTION skill.refresh FROM public;

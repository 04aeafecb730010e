CREATE OR REPLACE FUNCTION skill._require_cron(action text)
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    caller text := coalesce(nullif(current_setting('role'), 'none'), session_user);
BEGIN
    IF NOT has_table_privilege(caller, 'skill._leaderboard', 'INSERT') THEN
        RAISE '% may not %', caller, action USING ERRCODE = 'insufficient_privilege';
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_cron IS
'For a SECURITY DEFINER function: GRANT EXECUTE ON ALL FUNCTIONS must not make a reader a judge.';

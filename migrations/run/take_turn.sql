-- Alembic creates its version table before the first revision, so the schema cannot wait for one.
-- CREATE SCHEMA IF NOT EXISTS would demand the right to create one even where a DBA already has.
DO $$ BEGIN
    -- Released SQL files have backslashes in plain strings, which must not act as escapes.
    SET LOCAL standard_conforming_strings = on;
    SET LOCAL lock_timeout = '120s';
    PERFORM pg_advisory_xact_lock(hashtext('forecast-skill'), 0);
    SET LOCAL lock_timeout = '10s';
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'skill') THEN
        CREATE SCHEMA skill;
        COMMENT ON SCHEMA skill IS 'Who forecasts well. Start with skill.leaderboard.';
        -- Whatever the default privileges say: see skill._strangers.
        EXECUTE (
            SELECT concat('REVOKE ALL ON SCHEMA skill FROM public', string_agg(', ' || rolname, ''))
            FROM pg_roles WHERE rolname IN ('anon', 'authenticated') AND rolname <> current_user);
    END IF;
END $$;

-- Takes every lock that the swap needs, or none. Taken one by one as the work goes on, they could
-- deadlock with a query that holds one view and needs the next, with that query as the victim.
CREATE FUNCTION skill._swap_lock(names text[])
RETURNS void
LANGUAGE plpgsql
-- Naming the setting here makes PostgreSQL restore the caller's value on return.
SET lock_timeout = 0
AS $$
DECLARE
    attempts constant integer := 6;
    -- As others take them: a command starts with the revision, a query with its view, a function
    -- with the policy, and a view comes before what it reads.
    relations regclass[] := 'skill.alembic_version'::regclass || ARRAY(
        SELECT oid FROM skill._swap_objects WHERE class = 'relation' AND public_name = ANY (names)
            -- An earlier revision of this run may hold it already.
            AND oid NOT IN (
                SELECT relation FROM pg_locks
                WHERE (pid, locktype, mode) = (pg_backend_pid(), 'relation', 'AccessExclusiveLock'))
        ORDER BY kind = 'VIEW' AND NOT starts_with(public_name, '_') DESC, name = 'policy' DESC,
            array_position(names, public_name) DESC, generation);
    part regclass;
    deadline timestamptz;
BEGIN
    FOR attempt IN 1..attempts LOOP
        part := NULL;
        BEGIN
            -- For a check that is running. Like the rest, this is let go after a failed attempt.
            SET LOCAL lock_timeout = '120s';
            LOCK TABLE skill._lock IN EXCLUSIVE MODE;
            deadline := clock_timestamp() + interval '500ms';
            FOREACH part IN ARRAY relations LOOP
                -- One who holds this, and queues behind us, must go first.
                IF EXISTS (
                    SELECT FROM pg_locks
                    WHERE relation = part AND pg_backend_pid() = ANY (pg_blocking_pids(pid))
                        AND granted AND pid <> pg_backend_pid())
                THEN
                    deadline := clock_timestamp();
                END IF;
                EXECUTE format('SET LOCAL lock_timeout = %s',
                    greatest(1, ceil(1000 * extract(epoch FROM deadline - clock_timestamp()))));
                -- This changes nothing. LOCK would also lock all that a view reads, catalogs too.
                EXECUTE format('ALTER TABLE %s OWNER TO %s', part,
                    (SELECT relowner::regrole FROM pg_class WHERE oid = part));
            END LOOP;
            RETURN;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            IF part IS NULL THEN
                RAISE;
            END IF;
            RAISE NOTICE '% is busy (attempt % of %).', part, attempt, attempts;
            relations := part || array_remove(relations, part);
            PERFORM pg_sleep(1) WHERE attempt < attempts;
        END;
    END LOOP;
    RAISE 'could not lock %: another transaction keeps using it (process %)', part, (
        SELECT coalesce(string_agg(DISTINCT pid::text, ', '), 'unknown')
        FROM pg_locks
        WHERE granted AND pid <> pg_backend_pid() AND relation = part
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
    USING ERRCODE = 'FS002', HINT = 'Nothing was changed. Run this again when it has ended.';
END
$$;

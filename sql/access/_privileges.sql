CREATE OR REPLACE FUNCTION skill._privileges(access text)
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH relations AS (
        SELECT oid, relname FROM pg_class
        WHERE relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v')
            AND pg_has_role(relowner, 'USAGE')
    )
    -- Our functions run with their caller's rights, so a reader needs the private views too.
    SELECT format('SELECT ON skill.%I', relname) FROM relations
    WHERE oid NOT IN (SELECT stored FROM skill._stored_tables)
    UNION ALL
    SELECT format('%s ON skill.%I', write.privilege, relname)
    FROM relations
    JOIN (VALUES
        ('cron', '_lock', 'UPDATE'),
        ('cron', '_leaderboard', 'INSERT, DELETE'),
        ('cron', '_fact_store', 'INSERT'),
        ('cron', '_answer_store', 'INSERT'),
        ('cron', '_seen_resolved', 'INSERT'),
        ('cron', '_publishing', 'INSERT, UPDATE'),
        ('engine', '_publishing', 'INSERT, UPDATE'),
        ('engine', 'series_forecast', 'INSERT, UPDATE (actual)'),
        ('engine', 'series_quantile', 'INSERT, UPDATE (actual)')
    ) AS write (access, relname, privilege) USING (relname)
    WHERE write.access = _privileges.access
    UNION ALL
    -- PostgreSQL lets only a VOLATILE function write.
    SELECT format('EXECUTE ON FUNCTION %s', oid::regprocedure)
    FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace AND pg_has_role(proowner, 'USAGE') AND (
        provolatile <> 'v'
        OR (access, proname) IN (
            ('cron', 'refresh'), ('cron', '_store_leaderboard'),
            ('cron', '_store_answers'), ('cron', '_forget_all_but'),
            ('cron', '_store_verdicts'), ('cron', '_store_fit'),
            ('cron', 'publish'), ('cron', '_store_published'),
            ('engine', 'publish'), ('engine', '_store_published'), ('engine', 'record_actual')))
$$;

COMMENT ON FUNCTION skill._privileges IS
'What a kind of access needs in schema skill, each as the middle of a GRANT statement.';

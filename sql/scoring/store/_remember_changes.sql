CREATE OR REPLACE FUNCTION skill._remember_changes()
RETURNS void
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    -- A setting is held in memory, and copied to each parallel worker. Past this size nothing is
    -- remembered, and each reading takes the fingerprints itself.
    most_bytes constant integer := 16 * 1024 * 1024;
    changed text;
BEGIN
    WITH changes AS MATERIALIZED (
        SELECT coalesce(now, stored) AS facts FROM skill._current_facts() AS now
        FULL JOIN (SELECT fingerprint, row(s.*)::skill._fact_store FROM skill._stored_facts AS s)
            AS s (fingerprint, stored) USING (fingerprint)
        WHERE now.fingerprint IS NULL OR s.fingerprint IS NULL
    )
    SELECT ARRAY(TABLE changes)::text INTO changed
    FROM changes HAVING coalesce(sum(pg_column_size(facts)), 0) <= most_bytes;
    PERFORM set_config('skill.changed_facts', changed, TRUE) WHERE changed IS NOT NULL;
END
$$;

COMMENT ON FUNCTION skill._remember_changes IS
'Spares the rest of this transaction the fingerprints, by noting the facts that are new and the
stored ones that are out of date. Only for a transaction that keeps one snapshot and one role.';

CREATE OR REPLACE FUNCTION skill._unattributed_batches(condition text)
RETURNS TABLE (part oid, first_row tid, last_row tid, matches bigint)
LANGUAGE plpgsql STABLE
SET row_security = off
AS $$
BEGIN
    PERFORM skill._require_table('attribute');
    -- Cut by place on disk, 32 pages at a time, since the host table may have no key.
    RETURN QUERY EXECUTE format(
        E'SELECT tableoid, min(ctid), max(ctid), count(*) FROM %s
        WHERE %I IS NULL AND (%s\n)
        GROUP BY tableoid, (ctid::text::point)[0]::bigint / 32
        ORDER BY 1, 2',
        skill._bound('table'), skill._bound('forecaster'), condition);
END
$$;

COMMENT ON FUNCTION skill._unattributed_batches IS
'Where the host rows lie that have no forecaster and meet an SQL condition, in short stretches.';

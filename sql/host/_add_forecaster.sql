CREATE OR REPLACE FUNCTION skill._add_forecaster(host regclass)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    existing record;
    publications text := (
        SELECT string_agg(DISTINCT quote_ident(pubname), ', ')
        FROM pg_publication_tables
        JOIN pg_class AS c ON c.relname = tablename
        JOIN pg_namespace AS n ON n.nspname = schemaname AND n.oid = c.relnamespace
        WHERE c.oid = host OR pg_partition_root(c.oid) = host);
BEGIN
    SELECT c.family, a.atthasdef AS has_default INTO existing
    FROM skill._host_columns(host) AS c
    JOIN pg_attribute AS a ON a.attrelid = host AND a.attnum = c.ordinal
    WHERE c.name = 'forecaster';

    IF existing.family <> 'text' OR existing.has_default THEN
        RETURN;
    ELSIF existing.family IS NULL AND publications IS NOT NULL THEN
        RAISE WARNING 'Warning: % is in the publication %. Replication waits until each subscriber '
            'has run: ALTER TABLE % ADD COLUMN forecaster text', host, publications, host;
    END IF;

    PERFORM skill._lock_host(host);
    -- Two steps, because a default given with the column would sign every old row.
    IF existing.family IS NULL THEN
        EXECUTE format('ALTER TABLE %s ADD COLUMN forecaster text', host);
        EXECUTE format('COMMENT ON COLUMN %s.forecaster IS %L', host,
            'Who gave this probability. Defaults to the setting skill.forecaster.');
    END IF;
    EXECUTE format(
        'ALTER TABLE %s ALTER COLUMN forecaster '
        'SET DEFAULT nullif(current_setting(''skill.forecaster'', true), '''')', host);
END
$$;

COMMENT ON FUNCTION skill._add_forecaster IS
'Gives the host table its forecaster column and default, unless it has them. Touches no row.';

REVOKE ALL ON FUNCTION skill._add_forecaster FROM public;

CREATE OR REPLACE FUNCTION skill._secured_tables(reader name, in_series boolean)
RETURNS TABLE (secured regclass, gives_rows boolean, shows_all boolean)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    asker constant oid := (SELECT oid FROM pg_roles WHERE rolname = reader);
    bound text[];
    host oid;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_class WHERE relrowsecurity) THEN
        RETURN;
    END IF;
    bound := parse_ident(skill._bound('table'));
    host := (
        SELECT c.oid FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
        WHERE n.nspname = bound[1]::name AND c.relname = bound[2]::name);
    RETURN QUERY
    WITH read AS (
        SELECT class, object, as_role
        FROM (VALUES
            (host, FALSE),
            ('skill.series_forecast'::regclass::oid, TRUE),
            ('skill.series_quantile'::regclass::oid, TRUE)
        ) AS roots (root, is_series), skill._read_through(root, asker)
        WHERE is_series = coalesce(in_series, is_series) AND as_role IS NOT NULL
    ),
    tables (object, as_role, has_rows) AS (
        SELECT object, as_role, TRUE FROM read WHERE class = 'pg_class'::regclass
        UNION ALL
        -- A host that was renamed could be any table.
        SELECT oid, asker, TRUE FROM pg_class
        WHERE relrowsecurity AND bound IS NOT NULL AND host IS NULL AND in_series IS NOT TRUE
        UNION ALL
        -- A function that a bound view calls could read any table that its rights allow.
        SELECT t.oid, rights, f.proretset AND NOT f.prosecdef
        FROM read JOIN pg_proc AS f ON (f.tableoid, f.oid) = (class, object), pg_class AS t,
            LATERAL (SELECT CASE WHEN f.prosecdef THEN f.proowner ELSE asker END) AS ran (rights)
        WHERE f.provolatile <> 'i'
            AND t.relrowsecurity AND has_any_column_privilege(rights, t.oid, 'SELECT')
    )
    SELECT object::regclass, has_rows, skill._policies_show_all(t.oid, as_role, 'SELECT')
    FROM tables
    JOIN pg_class AS t ON t.oid = object AND t.relrowsecurity
    JOIN pg_roles AS r ON r.oid = as_role AND NOT (r.rolsuper OR r.rolbypassrls)
    WHERE t.relforcerowsecurity OR NOT pg_has_role(as_role, t.relowner, 'USAGE');
END
$$;

COMMENT ON FUNCTION skill._secured_tables IS
'The tables whose row security may apply when that role reads the forecasts. gives_rows says that
forecasts come from the table, and shows_all that its policies hide nothing from the role.';

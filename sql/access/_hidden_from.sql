-- What we store was worked out from all rows, and cannot be traced back to single ones. So the only
-- question is whether any row could be hidden, which the catalog answers without reading one.
CREATE OR REPLACE FUNCTION skill._hidden_from(reader name, in_series boolean DEFAULT NULL)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE
-- Its caller may have been granted one view, and nothing else.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    asker constant oid := (SELECT oid FROM pg_roles WHERE rolname = reader);
    our_owner constant oid := (SELECT relowner FROM pg_class WHERE oid = 'skill._lock'::regclass);
    bound text[];
    host oid;
BEGIN
    IF pg_has_role(asker, our_owner, 'USAGE') THEN
        RETURN NULL;
    END IF;
    bound := parse_ident(skill._bound('table'));
    host := (
        SELECT c.oid FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
        WHERE n.nspname = bound[1]::name AND c.relname = bound[2]::name);
    RETURN (
        WITH RECURSIVE read (class, object, as_role) AS (
            SELECT 'pg_class'::regclass::oid, object, asker
            FROM (VALUES
                (host, FALSE),
                ('skill.series_forecast'::regclass::oid, TRUE),
                ('skill.series_quantile'::regclass::oid, TRUE)
            ) AS roots (object, is_series)
            WHERE is_series = coalesce(in_series, is_series)
            UNION
            SELECT d.refclassid, d.refobjid, CASE
                WHEN (
                    SELECT option_value::boolean FROM pg_options_to_table(v.reloptions)
                    WHERE option_name = 'security_invoker'
                ) THEN asker ELSE v.relowner END
            FROM read
            JOIN pg_class AS v ON (v.tableoid, v.oid) = (class, object) AND v.relkind = 'v'
            JOIN pg_rewrite AS rule ON rule.ev_class = v.oid
            JOIN pg_depend AS d ON (d.classid, d.objid) = (rule.tableoid, rule.oid)
        ),
        tables AS (
            SELECT object, as_role FROM read WHERE class = 'pg_class'::regclass
            UNION ALL
            -- A host that was renamed could be any table.
            SELECT oid, asker FROM pg_class
            WHERE relrowsecurity AND bound IS NOT NULL AND host IS NULL AND in_series IS NOT TRUE
            UNION ALL
            -- A function that a bound view takes its rows from could read any that its caller may.
            SELECT oid, asker FROM pg_class
            WHERE relrowsecurity AND has_any_column_privilege(asker, oid, 'SELECT') AND EXISTS (
                SELECT FROM read JOIN pg_proc AS f ON (f.tableoid, f.oid) = (class, object)
                WHERE f.proretset AND f.provolatile <> 'i' AND NOT f.prosecdef)
        )
        SELECT min(object::regclass::text)
        FROM tables
        JOIN pg_class AS t ON t.oid = object AND t.relrowsecurity
        JOIN pg_roles AS r ON r.oid = as_role AND NOT (r.rolsuper OR r.rolbypassrls)
        WHERE (t.relforcerowsecurity OR NOT pg_has_role(as_role, t.relowner, 'USAGE'))
            AND NOT skill._policies_show_all(t.oid, as_role));
END
$$;

COMMENT ON FUNCTION skill._hidden_from IS
'A table in which row security could hide forecasts from that role, or NULL. in_series narrows the
question to those of series, or to those of questions.';

GRANT EXECUTE ON FUNCTION skill._hidden_from TO public;

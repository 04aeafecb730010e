-- A view reads and writes with its owner's rights, past the grants and policies of its tables.
CREATE OR REPLACE FUNCTION skill._exposure()
RETURNS TABLE (roles bigint, finding text)
LANGUAGE sql STABLE
AS $$
    WITH bound_view AS (
        SELECT
            oid, relnamespace, relowner,
            format('%s.%I', relnamespace::regnamespace, relname) AS name
        FROM pg_class WHERE oid = to_regclass(skill._bound('table')) AND relkind IN ('v', 'm')
    ),
    grants AS (
        SELECT grantee, privilege_type AS command
        FROM bound_view AS v, skill._grants_on(v.oid)
        WHERE grantee <> v.relowner AND (
            privilege_type = 'SELECT'
            OR privilege_type IN ('INSERT', 'UPDATE', 'DELETE')
            AND pg_relation_is_updatable(v.oid, TRUE) <> 0)
    ),
    leaks AS (
        SELECT
            v.name AS bound_name, stranger.name AS stranger,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS holder
        FROM bound_view AS v, skill._strangers AS stranger, grants
        WHERE skill._inherits(stranger.oid, grantee)
            AND has_schema_privilege(stranger.oid, v.relnamespace, 'USAGE')
            AND EXISTS (
                SELECT FROM skill._read_through(v.oid, stranger.oid)
                LEFT JOIN pg_proc AS f ON (f.tableoid, f.oid) = (class, object)
                LEFT JOIN pg_class AS t ON (t.tableoid, t.oid) = (class, object)
                WHERE f.proretset AND (f.prosecdef OR as_role IS NULL)
                    OR t.relkind IN ('r', 'p', 'f') AND as_role IS DISTINCT FROM stranger.oid
                    AND NOT (
                        has_schema_privilege(stranger.oid, t.relnamespace, 'USAGE')
                        AND has_table_privilege(stranger.oid, t.oid, command)
                        AND (NOT t.relrowsecurity
                            OR skill._policies_show_all(t.oid, stranger.oid, command))))
    )
    SELECT count(DISTINCT stranger), format(
        '%1$s can reach rows through %2$s that its tables hide from them. '
        'Run: REVOKE ALL ON %2$s FROM %3$s%4$s',
        string_agg(DISTINCT stranger, ', '), bound_name, string_agg(DISTINCT holder, ', '),
        -- Otherwise the next bind would grant the columns again.
        string_agg(DISTINCT format(', and forecast-skill grant %s --as none', holder), '')
        FILTER (WHERE holder IN (SELECT quote_ident(role) FROM skill.grantees)))
    FROM leaks
    GROUP BY bound_name
$$;

COMMENT ON FUNCTION skill._exposure IS
'One row if the bound view lets any of skill._strangers read or write rows that they otherwise
could not: how many of those roles, and a sentence with the REVOKE that ends it.';

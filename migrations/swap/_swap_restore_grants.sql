-- Gives each object the grants that its name had. A new one gets those that all of its class had,
-- as from GRANT ... ON ALL TABLES: without them, a query that it now serves would stop working.
CREATE FUNCTION skill._swap_restore_grants(names text[])
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        WITH kept AS (TABLE skill._swap_kept_grants),
        objects AS MATERIALIZED (
            SELECT *, (class, name) NOT IN (SELECT class, name FROM kept) AS is_new
            FROM skill._swap_objects WHERE name = ANY (names)
        ),
        blanket AS MATERIALIZED (
            SELECT class, grantee, privilege, bool_and(grantable) AS grantable
            FROM kept AS k
            WHERE only_column = ''
            GROUP BY class, grantee, privilege
            HAVING count(DISTINCT name)
                = (SELECT count(DISTINCT name) FROM kept WHERE class = k.class)
        ),
        wanted AS (
            TABLE kept
            UNION ALL
            SELECT class, name, '', grantee, privilege, grantable, NULL
            FROM objects JOIN blanket USING (class) WHERE is_new
        ),
        changes AS (
            SELECT
                class, name, only_column, grantee, privilege, grantable, w.position,
                w.name IS NULL AS revokes
            FROM wanted AS w
            FULL JOIN skill._swap_grants AS held
                USING (class, name, only_column, grantee, privilege, grantable)
            WHERE w.name IS NULL OR held.name IS NULL
        )
        SELECT format(
            CASE WHEN revokes THEN 'REVOKE %s %s ON %s %s FROM %s'
                ELSE 'GRANT %s %s ON %s %s TO %s %s' END,
            privilege, '(' || quote_ident(nullif(only_column, '')) || ')',
            replace(kind, 'VIEW', 'TABLE'), identity, grantee,
            CASE WHEN grantable THEN 'WITH GRANT OPTION' END)
        FROM changes JOIN objects AS o USING (class, name)
        WHERE NOT (revokes AND is_new) AND (only_column = '' OR only_column IN (
            SELECT attname FROM pg_attribute WHERE attrelid = o.oid))
        ORDER BY revokes DESC, position, grantee
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;

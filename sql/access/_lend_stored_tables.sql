-- Our views read the stored tables with their owner's rights, so most offices lend none of them.
CREATE OR REPLACE FUNCTION skill._lend_stored_tables()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        WITH loans AS MATERIALIZED (
            SELECT stored, has_own_policies, reader.oid AS reader, EXISTS (
                SELECT FROM pg_class AS c, aclexplode(c.relacl)
                WHERE c.oid = stored AND grantee = reader.oid AND privilege_type = 'SELECT'
            ) AS is_held, skill._needs_table(reader.oid, stored) AS is_needed
            FROM skill._stored_tables, pg_roles AS reader
            WHERE reader.rolname IN (SELECT role FROM skill.grantees)
        ),
        readers AS MATERIALIZED (
            SELECT reader, EXISTS (
                SELECT FROM pg_roles AS member
                WHERE CASE WHEN pg_has_role(member.oid, reader, 'USAGE')
                    THEN skill._hidden_from(member.rolname) IS NOT NULL END
            ) AS is_restricted
            FROM loans WHERE is_held OR is_needed GROUP BY reader
        )
        SELECT format(
            CASE WHEN is_held THEN 'REVOKE SELECT ON %s FROM %s' ELSE 'GRANT SELECT ON %s TO %s'
            END, stored, reader::regrole)
        FROM loans JOIN readers USING (reader),
            LATERAL (SELECT has_own_policies OR NOT is_restricted AS is_safe) AS state
        WHERE CASE WHEN is_held THEN NOT is_safe ELSE is_safe AND is_needed END
        ORDER BY 1
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._lend_stored_tables IS
'Lets a grantee read the stored tables that it needs. Takes all of them from a grantee that has a
member whom row security restricts.';

REVOKE ALL ON FUNCTION skill._lend_stored_tables FROM public;

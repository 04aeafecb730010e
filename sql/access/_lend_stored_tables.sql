-- A table cannot ask who reads it, as a view does, without row security of its own; and that would
-- fail the backups of every host. So the grants follow instead, whenever something is stored.
CREATE OR REPLACE FUNCTION skill._lend_stored_tables()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        WITH readers AS MATERIALIZED (
            SELECT g.oid, g.rolname, EXISTS (
                SELECT FROM pg_roles AS member
                WHERE CASE WHEN pg_has_role(member.oid, g.oid, 'USAGE')
                    THEN skill._hidden_from(member.rolname) IS NOT NULL END
            ) AS is_restricted
            FROM pg_roles AS g WHERE g.rolname IN (SELECT role FROM skill.grantees)
        ),
        tables AS (
            SELECT *, NOT starts_with(name, '_') OR EXISTS (
                SELECT FROM pg_depend AS d
                JOIN pg_rewrite AS rule ON (rule.tableoid, rule.oid) = (d.classid, d.objid)
                JOIN pg_class AS v ON v.oid = rule.ev_class
                CROSS JOIN pg_options_to_table(v.reloptions)
                WHERE (d.refclassid, d.refobjid) = (v.tableoid, stored)
                    AND v.relnamespace = 'skill'::regnamespace AND option_name = 'security_invoker'
            ) AS is_needed
            FROM skill._stored_tables
        )
        SELECT format(
            CASE WHEN is_held THEN 'REVOKE SELECT ON %s FROM %I' ELSE 'GRANT SELECT ON %s TO %I'
            END, stored, rolname)
        FROM readers, tables, LATERAL (
            SELECT has_own_policies OR NOT is_restricted AS is_safe, EXISTS (
                SELECT FROM pg_class AS c, aclexplode(c.relacl)
                WHERE c.oid = stored AND grantee = readers.oid AND privilege_type = 'SELECT'
            ) AS is_held
        ) AS state
        WHERE CASE WHEN is_held THEN NOT is_safe ELSE is_safe AND is_needed END
        ORDER BY rolname, name
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._lend_stored_tables IS
'Lets grantees read the stored tables that are public, or behind a view that the owner has made
security_invoker. Takes all of them from one whom row security restricts.';

REVOKE ALL ON FUNCTION skill._lend_stored_tables FROM public;

CREATE OR REPLACE FUNCTION skill._lend_columns(grantees text[])
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    bound_table constant text := skill._bound('table');
    needed constant text[] := ARRAY(SELECT bound_to FROM skill.binding WHERE type IS NOT NULL);
    loan skill._lent_column;
BEGIN
    FOR loan IN
        DELETE FROM skill._lent_column
        WHERE NOT (grantee = ANY (grantees) AND host = bound_table AND name = ANY (needed))
        RETURNING *
    LOOP
        -- The role, the table or the column may be gone by now.
        IF to_regrole(quote_ident(loan.grantee)) IS NOT NULL AND loan.name IN (
            SELECT name FROM skill._host_columns(to_regclass(loan.host)))
        THEN
            EXECUTE format('REVOKE SELECT (%I) ON %s FROM %I', loan.name, loan.host, loan.grantee);
        END IF;
    END LOOP;

    FOR loan IN
        SELECT rolname, bound_table, attname
        FROM pg_roles AS r, pg_attribute AS a
        WHERE rolname = ANY (grantees)
            AND attrelid = to_regclass(bound_table) AND attname = ANY (needed)
            AND NOT EXISTS (
                SELECT FROM aclexplode(a.attacl)
                WHERE grantee = r.oid AND privilege_type = 'SELECT')
        ORDER BY rolname, attnum
    LOOP
        IF has_column_privilege(loan.host, loan.name, 'SELECT WITH GRANT OPTION') THEN
            EXECUTE format('GRANT SELECT (%I) ON %s TO %I', loan.name, loan.host, loan.grantee);
            INSERT INTO skill._lent_column VALUES (loan.*) ON CONFLICT DO NOTHING;
        -- Without the right to, as on someone else's view, GRANT would only warn.
        ELSIF NOT has_column_privilege(loan.grantee, loan.host, loan.name, 'SELECT') THEN
            RAISE '% cannot read %, and % may not allow it', loan.grantee, loan.host, current_user
            USING ERRCODE = 'FS004', HINT = format(
                'As its owner, run: GRANT SELECT ON %s TO %I', loan.host, loan.grantee);
        END IF;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._lend_columns IS
'Lets these roles read the bound host columns, and takes back our other grants on the host.';

REVOKE ALL ON FUNCTION skill._lend_columns FROM public;

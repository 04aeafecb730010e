CREATE OR REPLACE FUNCTION skill._renew_grants()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    grantee record;
    privilege text;
BEGIN
    FOR grantee IN SELECT * FROM skill.grantees ORDER BY role, access LOOP
        PERFORM skill._open_schema(relnamespace, grantee.role)
        FROM pg_class WHERE oid IN ('skill._access'::regclass, to_regclass(skill._bound('table')));
        FOR privilege IN SELECT * FROM skill._privileges(grantee.access) LOOP
            EXECUTE format('GRANT %s TO %I', privilege, grantee.role);
        END LOOP;
    END LOOP;
    PERFORM skill._lend_stored_tables();
    PERFORM skill._lend_columns(ARRAY(SELECT role FROM skill.grantees));
END
$$;

COMMENT ON FUNCTION skill._renew_grants IS
'Extends each grantee''s access to today''s objects and binding. Migrations and bind end with it.';

REVOKE ALL ON FUNCTION skill._renew_grants FROM public;

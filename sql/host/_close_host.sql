CREATE OR REPLACE FUNCTION skill._close_host(host regclass)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    strangers text := (
        SELECT string_agg(name, ', ') FROM skill._strangers
        WHERE oid <> (SELECT relowner FROM pg_class WHERE oid = host));
    others text;
BEGIN
    EXECUTE format('REVOKE ALL ON %s, %s FROM %s',
        host, pg_get_serial_sequence(host::text, 'id'), strangers);
    SELECT string_agg(DISTINCT grantee::regrole::text, ', ') INTO others
    FROM pg_class, aclexplode(relacl) WHERE oid = host AND grantee <> relowner;
    IF others IS NOT NULL THEN
        RAISE WARNING 'Warning: these roles have access to %: %. To end that, run: '
            'REVOKE ALL ON % FROM %', host, others, host, others;
    END IF;
END
$$;

COMMENT ON FUNCTION skill._close_host IS
'Takes a table that we created from PUBLIC, anon and authenticated, and names who else may use it.';

REVOKE ALL ON FUNCTION skill._close_host FROM public;

CREATE OR REPLACE FUNCTION skill._grants_on(relation oid)
RETURNS TABLE (grantee oid, privilege_type text)
LANGUAGE sql STABLE
AS $$
    SELECT given.grantee, given.privilege_type
    FROM (
        SELECT relacl FROM pg_class WHERE oid = relation
        UNION ALL
        SELECT attacl FROM pg_attribute WHERE attrelid = relation
    ) AS lists (acl), aclexplode(acl) AS given
$$;

COMMENT ON FUNCTION skill._grants_on IS
'Each grant on a table or view, or on any of its columns. The grantee 0 is PUBLIC.';

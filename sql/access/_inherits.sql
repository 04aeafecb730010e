CREATE OR REPLACE FUNCTION skill._inherits(member oid, grantee oid)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE grantee WHEN 0 THEN TRUE ELSE pg_has_role(member, grantee, 'USAGE') END;

COMMENT ON FUNCTION skill._inherits IS
'Whether a grant or policy for the grantee applies to the member. The grantee 0 is PUBLIC.';

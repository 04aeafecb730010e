CREATE OR REPLACE FUNCTION skill._is_table(host regclass)
RETURNS boolean
LANGUAGE sql STABLE
AS $$
    SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = host
$$;

COMMENT ON FUNCTION skill._is_table IS
'Whether the host is a table. A view, a materialized view or a foreign table is only ever read.';

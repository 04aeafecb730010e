CREATE OR REPLACE FUNCTION skill._binding_problem()
RETURNS text
LANGUAGE plpgsql STABLE
-- The query below reads no row, so a role that row security restricts may run it too.
SET row_security = on
AS $$
BEGIN
    PERFORM FROM skill._host_rows() LIMIT 0;
    RETURN NULL;
EXCEPTION
    WHEN undefined_table OR undefined_column OR undefined_function OR cannot_coerce
        OR invalid_schema_name OR SQLSTATE 'FS001'
    THEN RETURN format(
        'the binding no longer fits %s: %s', skill._bound('table'), SQLERRM);
END
$$;

COMMENT ON FUNCTION skill._binding_problem IS
'Why the adapter cannot read the host table, as after a rename; NULL if it can.';

CREATE OR REPLACE FUNCTION skill._has_serial_key()
RETURNS boolean
LANGUAGE sql STABLE
RETURN skill._bound_family('row_key') IS NOT DISTINCT FROM 'number';

COMMENT ON FUNCTION skill._has_serial_key IS
'Whether row_key is a number, and so tells which row came later.';

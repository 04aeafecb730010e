CREATE OR REPLACE FUNCTION skill._millionths(level float8)
RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (level * 1000000)::integer;

COMMENT ON FUNCTION skill._millionths IS
'A level as a whole number, so that 1 - 0.975 is 0.025, even if it has been through a real.';

CREATE OR REPLACE FUNCTION skill._covers(levels integer[], misses float8[], lower_end integer)
RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (misses[array_position(levels, lower_end)] <= 0)::integer
* (misses[array_position(levels, 1000000 - lower_end)] >= 0)::integer;

COMMENT ON FUNCTION skill._covers IS
'1 if a forecast''s central interval from that level holds the actual, else 0; NULL without one.';

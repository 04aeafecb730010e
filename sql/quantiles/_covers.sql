CREATE OR REPLACE FUNCTION skill._covers(levels integer[], covering bigint, lower_end integer)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The intervals are nested, so those that hold the actual are the widest.
RETURN array_position(levels, lower_end) <= covering;

COMMENT ON FUNCTION skill._covers IS
'Whether a forecast''s central interval from that level holds the actual; NULL if it has none.';

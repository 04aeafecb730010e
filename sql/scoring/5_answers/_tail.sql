CREATE OR REPLACE FUNCTION skill._tail(gap float8, rest float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- PostgreSQL raises an error when exp underflows.
RETURN CASE WHEN gap IS NULL THEN rest ELSE gap * (1 - exp(-least(rest / gap, 100))) END;

COMMENT ON FUNCTION skill._tail IS
'How much of the rest of a life a forecast could be expected to stand for, if its source leaves that
mean gap between updates. The gap is NULL for a source that never updates.';

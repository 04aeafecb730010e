CREATE OR REPLACE FUNCTION skill._share(stands_from float8, stands_until float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- A microsecond of a life of centuries would round to no weight at all.
RETURN CASE WHEN stands_until - stands_from < 1e-18 THEN 1e-18 ELSE stands_until - stands_from END;

COMMENT ON FUNCTION skill._share IS 'The part of its question''s life in which a forecast stood.';

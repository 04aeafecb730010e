CREATE OR REPLACE FUNCTION skill._correlation(xx float8, yy float8, xy float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN least(xx, yy) > 1e-12 THEN xy / sqrt(xx * yy) ELSE 0 END;

COMMENT ON FUNCTION skill._correlation IS
'From centred sums of squares and products; 0 if either side does not vary.';

CREATE OR REPLACE FUNCTION skill._flushed(probability float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN probability < 1e-100 THEN 0 ELSE probability END;

COMMENT ON FUNCTION skill._flushed IS
'A probability, or 0 if it is tiny: PostgreSQL raises an error when a product underflows.';

CREATE OR REPLACE FUNCTION skill._is_percent(probability float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN probability BETWEEN 2 AND 100;

COMMENT ON FUNCTION skill._is_percent IS 'Whether a probability can only be a percentage.';

CREATE OR REPLACE FUNCTION skill._sums_to_one(total float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(total - 1) <= 0.02::float8 + 1e-9::float8;

COMMENT ON FUNCTION skill._sums_to_one IS
'Whether a choice forecast''s probabilities are near enough to be rescaled.';

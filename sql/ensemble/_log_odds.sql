CREATE OR REPLACE FUNCTION skill._log_odds(probability float8, lowest float8, highest float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN -ln(1 / greatest(least(probability, highest, 1 - 1e-6), lowest, 1e-6) - 1);

COMMENT ON FUNCTION skill._log_odds IS
'Of a probability that is kept within those bounds, and a millionth from 0 and from 1.';

CREATE OR REPLACE FUNCTION skill._log_odds(probability float8, options integer)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN probability < 0.02::float8 / options THEN -ln(50::float8 * options - 1)
    WHEN probability > 1 - 0.02::float8 / options THEN ln(50::float8 * options - 1)
    ELSE ln(probability / (1 - probability))
END;

COMMENT ON FUNCTION skill._log_odds IS
'Of a probability kept 0.02 / options from 0 and 1, so that one certain member cannot overrule the
rest. Yes and no are two options.';

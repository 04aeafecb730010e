CREATE OR REPLACE FUNCTION skill._log_odds(probability float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(CASE
    WHEN probability < 0.01 THEN 0.01 / 0.99
    WHEN probability > 0.99 THEN 0.99 / 0.01
    ELSE probability / (1 - probability)
END);

COMMENT ON FUNCTION skill._log_odds IS
'Of a probability kept within 0.01 to 0.99, so that one certain member cannot overrule the rest.';

CREATE OR REPLACE FUNCTION skill._chance(log_odds float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1 / (1 + exp(-greatest(least(log_odds, 30), -30)));

COMMENT ON FUNCTION skill._chance IS
'The probability with those log odds, which must not be NULL. It is never quite 0 or 1.';

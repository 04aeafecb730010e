CREATE OR REPLACE FUNCTION skill._is_named(forecaster text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The name is the key of what a check stores, and an index entry holds 2,704 bytes in all.
RETURN NOT skill._is_blank(forecaster) AND octet_length(forecaster) <= 2600;

COMMENT ON FUNCTION skill._is_named IS 'Whether a text can name a source: not blank, nor too long.';

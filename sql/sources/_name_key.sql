CREATE OR REPLACE FUNCTION skill._name_key(forecaster text)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(regexp_replace(forecaster, E'[\\s\\u00a0\\u200b\\ufeff]', '', 'g'));

COMMENT ON FUNCTION skill._name_key IS 'A name without its case, and without spaces of any width.';

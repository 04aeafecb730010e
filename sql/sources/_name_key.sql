CREATE OR REPLACE FUNCTION skill._name_key(forecaster text)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN rtrim(lower(regexp_replace(
    CASE getdatabaseencoding() WHEN 'UTF8' THEN normalize(forecaster, nfkc) ELSE forecaster END,
    E'[\\s\\u00a0\\u200b\\ufeff]', '', 'g'
)), '.');

COMMENT ON FUNCTION skill._name_key IS
'A name without its case, its spaces, a final full stop, or the width of its letters.';

CREATE OR REPLACE FUNCTION skill._visible(name text)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN name ~ '^ | $|  ' THEN '"' || name || '"' ELSE name END;

COMMENT ON FUNCTION skill._visible IS
'A name for a sentence: in quotes, if it has spaces that would not show.';

CREATE OR REPLACE FUNCTION skill._is_blank(words text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The second test settles nearly every row, for a fraction of the cost of trimming it.
RETURN words IS NULL OR (ascii(words) <= 32 AND btrim(words, E' \t\r\n') = '');

COMMENT ON FUNCTION skill._is_blank IS 'Whether a text is NULL, empty or only white space.';

CREATE OR REPLACE FUNCTION skill._as_words(list text)
RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT ARRAY(SELECT skill._as_word(word) FROM string_to_table(list, ',') AS word)
$$;

COMMENT ON FUNCTION skill._as_words IS 'A setting that is a list, as skill._as_word reads each.';

CREATE OR REPLACE FUNCTION skill._as_word(value anyelement)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE
        WHEN strpos(value::text, '.') = 0 THEN lower(btrim(value::text))
        ELSE rtrim(rtrim(lower(btrim(value::text)), '0'), '.')
    END
$$;

COMMENT ON FUNCTION skill._as_word IS
'A host outcome of any type as text, without case, spaces around it or trailing decimal zeros.';

CREATE OR REPLACE FUNCTION skill._reference_rate(
    reference text, n float8, yes float8, pool_n float8, pool_yes float8
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE reference
    WHEN 'own' THEN yes / nullif(n, 0)
    WHEN 'pooled' THEN pool_yes / nullif(pool_n, 0)
END;

COMMENT ON FUNCTION skill._reference_rate IS
'What the reference says on a slice of one source, given the same slice of all sources. NULL under
known, which has a rate for each question.';

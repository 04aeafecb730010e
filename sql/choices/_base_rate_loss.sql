CREATE OR REPLACE FUNCTION skill._base_rate_loss(
    alike float8, total float8, squares float8, options integer, has_enough boolean
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN has_enough THEN skill._family_loss(alike, total, squares)
    ELSE skill._family_loss(1, options, options)
END;

COMMENT ON FUNCTION skill._base_rate_loss IS
'The loss of own or pooled on a choice question. Without enough questions in its family, hindsight
would make the rates nearly perfect, so all options get the same.';

CREATE OR REPLACE FUNCTION skill._family_loss(alike float8, total float8, squares float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ((total - alike) * (total - alike) + squares - alike * alike) / (2 * total * total);

COMMENT ON FUNCTION skill._family_loss IS
'The loss of giving each option its share of some counts: the winner''s, their sum, and the sum of
their squares.';

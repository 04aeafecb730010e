CREATE OR REPLACE FUNCTION skill._rates_loss(alike float8, total float8, squares float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ((total - alike) * (total - alike) + squares - alike * alike) / (2 * total * total);

COMMENT ON FUNCTION skill._rates_loss IS
'The loss of giving each option, or yes and no, its share of some counts. The arguments are the
count of what happened, the sum of all counts, and the sum of their squares.';

CREATE OR REPLACE FUNCTION skill._rates_loss(alike float8, total float8, squares float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    -- Rounding must not spoil a perfect rate.
    WHEN alike > total * (1 - 1e-7::float8) THEN 0
    ELSE ((total - alike) * (total - alike) + squares - alike * alike) / (2 * total * total)
END;

COMMENT ON FUNCTION skill._rates_loss IS
'The loss of giving each option, or yes and no, its share of some weights. The arguments are the
weight of what happened, the sum of all weights, and the sum of their squares.';

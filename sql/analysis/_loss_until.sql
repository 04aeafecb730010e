CREATE OR REPLACE FUNCTION skill._loss_until(
    moment float8, starts float8[], losses float8[], accrued float8[]
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN accrued[width_bucket(moment, starts)]
+ losses[width_bucket(moment, starts)] * (moment - starts[width_bucket(moment, starts)]);

COMMENT ON FUNCTION skill._loss_until IS
'Share times loss up to a moment of a question''s life. The arrays say of each forecast when it
began to stand, what it loses, and what had accrued by then.';

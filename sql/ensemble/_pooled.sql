CREATE OR REPLACE FUNCTION skill._pooled(
    log_odds float8, voices float8, mean_weight float8, sharpness float8, bias float8,
    lone_sharpness float8, usual_voices float8
)
RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    -- From 0 for a member that answers alone, to 1 for as many and as weighty as is usual.
    turnout constant float8 :=
        least(greatest(voices - 1, 0) / greatest(usual_voices - 1, 1e-6), mean_weight, 1);
    pooled constant float8 :=
        (1 - turnout) * lone_sharpness * log_odds + turnout * (bias + sharpness * log_odds);
    surest constant float8 := skill._log_odds(1, 0, 1);
BEGIN
    RETURN skill._chance(greatest(least(pooled, surest), -surest));
END
$$;

COMMENT ON FUNCTION skill._pooled IS
'The learned figure, given the members'' mean log odds, how many voices they are, their mean weight,
and the fit. A fit scales its weights so that the mean is usually 1.';

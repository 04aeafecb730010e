CREATE OR REPLACE FUNCTION skill._logistic(
    xs float8[], outcomes integer[], weights float8[], prior float8,
    INOUT slope float8 DEFAULT 0, INOUT shift float8 DEFAULT 0
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    at record;
    least_loss float8 := 'infinity';
    -- The last step of each.
    to_slope float8 := 0;
    to_shift float8 := 0;
BEGIN
    FOR step IN 1..500 LOOP
        SELECT
            sum(w * (greatest(z, 0) - y * z - ln(greatest(p, 1 - p))))
            + prior * ((slope - 1) ^ 2 + shift ^ 2) / 2 AS loss,
            sum(w * (y - p)) - prior * shift AS by_shift,
            sum(w * (y - p) * x) - prior * (slope - 1) AS by_slope,
            sum(w * p * (1 - p)) + prior AS a, sum(w * p * (1 - p) * x) AS b,
            sum(w * p * (1 - p) * x * x) + prior AS c
        INTO at
        FROM (
            SELECT *, shift + slope * x AS z, skill._chance(shift + slope * x) AS p
            FROM (SELECT unnest(xs), unnest(outcomes), unnest(weights)) AS examples (x, y, w)
            OFFSET 0 -- Or p would be worked out for each use.
        ) AS fitted;

        -- Newton's step can overshoot. Then half of it is taken back.
        IF at.loss > least_loss * (1 + 1e-12) THEN
            to_slope := to_slope / 2;
            to_shift := to_shift / 2;
            slope := slope - to_slope;
            shift := shift - to_shift;
            CONTINUE;
        END IF;
        least_loss := at.loss;
        to_slope := (at.a * at.by_slope - at.b * at.by_shift) / nullif(at.a * at.c - at.b ^ 2, 0);
        to_shift := (at.by_shift - at.b * to_slope) / at.a;
        slope := slope + to_slope;
        shift := shift + to_shift;
        -- What is left of the error is about the square of the last step.
        IF (abs(to_slope) + abs(to_shift) > CASE prior WHEN 0 THEN 1e-5 ELSE 1e-2 END) IS NOT TRUE
        THEN
            RETURN;
        END IF;
    END LOOP;
    slope := NULL;
    shift := NULL;
END
$$;

COMMENT ON FUNCTION skill._logistic IS
'The logistic regression of the outcomes on xs, by Newton''s method from that slope and shift;
NULL if it finds none. prior is the precision with which they are held near 1 and 0.';

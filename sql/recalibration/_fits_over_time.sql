CREATE OR REPLACE FUNCTION skill._fits_over_time(
    xs float8[], outcomes integer[], weights float8[], known_at float8[],
    OUT times float8[], OUT slopes float8[], OUT shifts float8[]
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    -- A standard deviation of a half, which keeps the first fits from running away.
    prior constant float8 := 4;
    size integer := 5;
    slope float8 := 1;
    shift float8 := 0;
BEGIN
    times := '{}';
    WHILE size < cardinality(xs) LOOP
        -- Outcomes that came together are taken together.
        size := width_bucket(known_at[size], known_at);
        SELECT coalesce(fit.slope, 1), coalesce(fit.shift, 0) INTO slope, shift
        FROM skill._logistic(xs[:size], outcomes[:size], weights[:size], prior, slope, shift)
            AS fit;
        times := times || known_at[size];
        slopes := slopes || slope;
        shifts := shifts || shift;
        size := ceil(size * 1.25);
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._fits_over_time IS
'Given forecasts in the order in which their outcomes were known: a fit to those so far, each time
that they have grown by a quarter, and the time from which it could have been made.';

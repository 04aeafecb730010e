CREATE OR REPLACE FUNCTION skill._bins(
    source text, bins integer, with_choices boolean,
    since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    bin integer,
    n bigint,
    effective_n float8,
    weight float8,
    yes float8,
    mean_probability float8,
    loss float8,
    ended bigint,
    ended_yes bigint
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF (bins BETWEEN 1 AND 1000) IS NOT TRUE THEN
        RAISE 'bins must be from 1 to 1000, not %', bins USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    -- Updates of one question are one observation.
    WITH cells AS (
        SELECT
            forecaster, min(event) AS event,
            -- In binary, 0.29 * 100 falls just short of 29, the edge on which 0.29 belongs.
            CASE WHEN with_choices OR option IS NULL THEN
                least(floor(probability * bins + 1e-9)::integer + 1, bins) END AS bin,
            outcome::integer AS yes,
            sum(share) AS weight,
            -- As in skill.brier_loss, a probability whose square would underflow is zero.
            sum(share * CASE WHEN probability < 1e-30 THEN 0 ELSE probability END) AS said,
            sum(share * loss) AS loss,
            count(*) FILTER (WHERE is_last) AS ended
        FROM skill._option_spans(CASE WHEN source IS NOT NULL THEN ARRAY[source] END)
        WHERE skill._in_slice(due_at, NULL, since, until, NULL)
        GROUP BY 1, bin, outcome, number, copy, option
    ),
    -- So are the questions of one event.
    weighed AS (
        SELECT *, CASE WHEN event IS NULL THEN weight
            ELSE sum(weight) OVER (PARTITION BY forecaster, bin, event) END AS together
        FROM cells
    )
    SELECT
        forecaster, bin, count(*), sum(weight) ^ 2 / sum(weight * together), sum(weight),
        sum(weight * yes), sum(said) / sum(weight), sum(loss),
        sum(ended)::bigint, sum(ended * yes)::bigint
    FROM weighed
    GROUP BY forecaster, bin;
END
$$;

COMMENT ON FUNCTION skill._bins IS
'Counted forecasts of one source, or of all, in equal bins of probability numbered from 1, each
weighted by its share. n questions had one there, and ended had their last. effective_n is Kish''s.
Options that are not wanted gather in the bin NULL.';

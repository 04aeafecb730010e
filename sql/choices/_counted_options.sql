CREATE OR REPLACE FUNCTION skill._counted_options(forecast text DEFAULT NULL)
RETURNS TABLE (
    forecaster text,
    question_id text,
    option text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    is_last boolean,
    question_key text,
    stands_from float8,
    stands_until float8,
    share float8
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    END IF;

    RETURN QUERY
    SELECT
        c.forecaster, c.question_id, s.option, s.probability, s.outcome, forecast_at, resolved_at,
        is_last, question_key, stands_from, stands_until, share
    FROM skill._counted(_counted_options.forecast, choices => TRUE) AS c
    INNER JOIN skill._said AS s
        ON (s.forecaster, s.question_id, s.made)
        = (c.forecaster, c.question_id, coalesce(c.forecast_at, '-infinity'));
END
$$;

COMMENT ON FUNCTION skill._counted_options IS
'The choice forecasts of skill._counted, as a yes/no forecast of each option. Half the sum of their
Brier losses is the forecast''s loss.';

CREATE OR REPLACE FUNCTION skill._choice_fates()
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    fate text,
    option text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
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
    WITH fates AS (
        SELECT forecaster, question_id, forecast_at, fault AS fate
        FROM skill._resolved WHERE is_choice AND fault IS NOT NULL
        UNION ALL
        SELECT forecaster, question_id, forecast_at, fate FROM skill._faultless(choices => TRUE)
    )
    SELECT
        f.row_serial, f.row_label, f.forecaster, f.question_id, f.topic, f.probability, f.outcome,
        f.forecast_at, f.resolved_at, fate, f.option
    FROM skill._forecasts() AS f
    -- In an array, NULL equals NULL.
    INNER JOIN fates
        ON ARRAY[f.forecaster, f.question_id] COLLATE "C"
            = ARRAY[fates.forecaster, fates.question_id]
        AND coalesce(f.forecast_at, '-infinity') = coalesce(fates.forecast_at, '-infinity')
    WHERE f.is_choice AND f.is_resolved;
END
$$;

COMMENT ON FUNCTION skill._choice_fates IS
'Each resolved host row that has an option, with the fault or the fate of its whole forecast.';

CREATE OR REPLACE FUNCTION skill._averaged(choices boolean)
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
    loss float8,
    time_covered float8,
    updates bigint,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
SET work_mem = '64MB'
SET jit = off
AS $$
    SELECT
        min(row_serial) FILTER (WHERE is_last),
        min(row_label) FILTER (WHERE is_last),
        forecaster,
        min(question_id) FILTER (WHERE is_last),
        min(topic) FILTER (WHERE is_last),
        sum(share * skill._flushed(probability)) / sum(share),
        bool_or(outcome),
        min(forecast_at),
        min(resolved_at),
        sum(share * loss) / sum(share),
        -- Each forecast stands until the next. Unlike a sum, this cannot round to more than 1.
        max(stands_until) - min(stands_from),
        sum(coalesce((choice).host_rows, 1)),
        (array_agg(choice) FILTER (WHERE is_last AND outcome IS NULL))[1]
    FROM skill._counted('average', choices => choices)
    GROUP BY forecaster, question_key
$$;

COMMENT ON FUNCTION skill._averaged IS 'The rows of skill._scored under "average".';

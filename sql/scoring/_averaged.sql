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
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    shortcut skill._shortcut := (SELECT skill._find_shortcut('average'));
    kind boolean := coalesce(choices, nullif(skill._has_choices(), TRUE));
BEGIN
    RETURN QUERY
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
        -- The planner takes array_agg to need so much memory that it would sort again.
        (min(ARRAY[choice]) FILTER (WHERE outcome IS NULL AND is_last))[1]
    FROM skill._counted('average', NULL, shortcut, kind)
    GROUP BY question_key, forecaster;
END
$$;

COMMENT ON FUNCTION skill._averaged IS 'The rows of skill._scored under "average".';

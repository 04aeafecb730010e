CREATE OR REPLACE FUNCTION skill._series_rows(kind text DEFAULT NULL)
RETURNS TABLE (
    forecaster text,
    series text,
    horizon integer,
    forecast_at timestamptz,
    target_at timestamptz,
    last_observed float8,
    predicted float8,
    actual float8,
    error float8,
    naive_error float8,
    fault text,
    fresh boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH chosen AS NOT MATERIALIZED (
        SELECT coalesce(kind, series_error) AS error FROM skill.policy
    )
    SELECT
        f.forecaster, f.series, f.horizon, f.forecast_at, f.target_at,
        f.last_observed, f.predicted, f.actual,
        skill.series_error((SELECT error FROM chosen), f.predicted, f.actual),
        skill.series_error((SELECT error FROM chosen), f.last_observed, f.actual),
        CASE
            WHEN f.forecast_at >= f.target_at THEN 'after_target'
            WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
            WHEN f.actual = 0 AND (SELECT error FROM chosen) = 'mape' THEN 'zero_actual'
        END,
        coalesce(f.forecast_at > s.fresh_after, true)
    FROM skill.series_forecast AS f
    LEFT JOIN skill._cutoffs() AS cutoff ON cutoff.forecaster = f.forecaster
    LEFT JOIN skill._fresh_starts AS s
        ON s.forecaster = f.forecaster AND s.series = f.series AND s.fresh_after IS NOT NULL
$$;

COMMENT ON FUNCTION skill._series_rows IS
'Every series forecast with its errors and first fault, under that kind of error or the policy''s.';

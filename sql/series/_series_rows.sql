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
    scale float8,
    error float8,
    naive_error float8,
    reason text,
    is_over boolean,
    counts boolean,
    fresh boolean
)
LANGUAGE sql STABLE
AS $$
    WITH chosen AS NOT MATERIALIZED (
        SELECT coalesce(kind, series_error) AS error FROM skill.policy
    )
    SELECT
        f.forecaster, s.series, f.horizon, f.forecast_at, f.target_at,
        f.walk, f.predicted, f.actual, s.scale, scored.error, scored.naive_error, first.reason,
        f.actual IS NOT NULL OR (f.target_at <= s.known_until) IS TRUE,
        f.actual IS NOT NULL AND first.reason IS NULL,
        coalesce(f.forecast_at > start.fresh_after, true)
    FROM skill._series AS s
    CROSS JOIN LATERAL (
        -- Of an origin's values, the nearest to the latest actual by then, or else to the first.
        SELECT *, first_value(last_observed) OVER (
            PARTITION BY forecast_at
            ORDER BY
                abs(last_observed - s.actuals[greatest(width_bucket(forecast_at, s.times), 1)]),
                last_observed
        ) AS walk
        FROM skill.series_forecast WHERE series = s.series
    ) AS f
    CROSS JOIN LATERAL (
        SELECT
            skill.series_error((SELECT error FROM chosen), f.predicted, f.actual, s.scale),
            skill.series_error((SELECT error FROM chosen), f.walk, f.actual, s.scale)
    ) AS scored (error, naive_error)
    LEFT JOIN skill._cutoffs() AS cutoff ON cutoff.forecaster = f.forecaster
    LEFT JOIN skill._fresh_starts AS start
        ON start.forecaster = f.forecaster AND start.series = s.series
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN f.forecast_at >= f.target_at THEN 'after_target'
            WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
            WHEN f.actual IS NULL AND f.target_at <= s.known_until THEN 'no_actual'
            WHEN f.actual = 0 AND scored.error IS NULL THEN 'zero_actual'
        END
    ) AS first (reason)
$$;

COMMENT ON FUNCTION skill._series_rows IS
'Every series forecast with its reason not to count, and its errors of that kind or the policy''s.
last_observed is the random walk''s forecast: one for all the rows of a series and origin. A row
is over once it has an actual, or its series has one from then on.';

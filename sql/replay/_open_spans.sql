CREATE OR REPLACE VIEW skill._open_spans AS
WITH spans AS (
    SELECT
        forecaster,
        forecast_at,
        resolved_at
    FROM skill._forecasts()
    WHERE is_resolved AND isfinite(resolved_at)
    UNION ALL
    SELECT
        forecaster,
        forecast_at,
        coalesce(known_at, 'infinity') AS resolved_at
    FROM skill._open_rows
    WHERE isfinite(known_at) OR NOT is_answered
)

SELECT
    forecaster,
    resolved_at,
    min(forecast_at) AS forecast_at
FROM spans
WHERE isfinite(forecast_at) AND skill._is_named(forecaster)
GROUP BY forecaster, resolved_at;

COMMENT ON VIEW skill._open_spans IS
'For each source and resolution time, since when it had been waiting on those questions.';

CREATE OR REPLACE VIEW skill._future_times AS
WITH ahead AS (
    SELECT forecaster FROM skill._forecasts()
    -- Until it has an answer, a row may well hold the time at which one is due.
    WHERE skill._is_future(forecast_at)
        OR (skill._is_future(resolved_at) AND is_resolved AND NOT is_void)
    UNION ALL
    SELECT forecaster FROM skill._series_forecasts()
    WHERE skill._is_future(forecast_at) OR (skill._is_future(target_at) AND actual IS NOT NULL)
    UNION ALL
    SELECT forecaster FROM skill._series_quantiles()
    WHERE skill._is_future(forecast_at) OR (skill._is_future(target_at) AND actual IS NOT NULL)
)

SELECT
    count(*) AS amount,
    format('%s (%s)', skill._visible(forecaster), count(*)) AS finding
FROM ahead
WHERE skill._is_named(forecaster)
GROUP BY forecaster;

COMMENT ON VIEW skill._future_times IS 'Rows made or resolved in the future, by source.';

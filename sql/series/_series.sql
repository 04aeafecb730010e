CREATE OR REPLACE VIEW skill._series AS
WITH targets AS (
    SELECT
        series,
        target_at,
        max(actual) AS actual
    FROM skill._series_forecasts()
    GROUP BY series, target_at
)

SELECT
    series,
    array_agg(target_at ORDER BY target_at) FILTER (WHERE actual IS NOT NULL) AS times,
    array_agg(actual ORDER BY target_at) FILTER (WHERE actual IS NOT NULL) AS actuals,
    max(target_at) FILTER (
        WHERE actual IS NOT NULL AND NOT skill._is_future(target_at)
    ) AS known_until,
    CASE
        WHEN min(abs(actual)) = 0
            OR min(abs(actual)) < percentile_cont(0.5) WITHIN GROUP (ORDER BY abs(actual)) / 10
            THEN avg(abs(actual))
    END AS scale
FROM targets
GROUP BY series;

COMMENT ON VIEW skill._series IS
'Each series'' actuals in order of time. Only one that comes near zero has a scale: its mean size.';

CREATE OR REPLACE VIEW skill._silent_members AS
WITH latest AS (
    SELECT
        f.forecaster AS subject,
        max(f.forecast_at) AS forecast_at
    FROM skill._forecasts() AS f
    INNER JOIN skill.standing AS s ON f.forecaster = s.forecaster AND s.in_ensemble
    WHERE NOT skill._is_future(f.forecast_at)
    GROUP BY f.forecaster
    UNION ALL
    SELECT
        f.forecaster || ' on ' || f.series AS subject,
        max(f.forecast_at) AS forecast_at
    FROM skill.series_forecast AS f
    INNER JOIN skill.series_standing AS s
        ON f.forecaster = s.forecaster AND f.series = s.series AND s.in_ensemble
    WHERE NOT skill._is_future(f.forecast_at)
    GROUP BY f.forecaster, f.series
)

SELECT
    1 AS amount,
    subject || to_char(timezone('UTC', forecast_at), ' "since" YYYY-MM-DD') AS finding
FROM latest
WHERE forecast_at < now() - interval '336 hours';

COMMENT ON VIEW skill._silent_members IS
'Members whose latest forecast is more than 14 days old.';

CREATE OR REPLACE VIEW skill._after_resolution AS
-- Scoring trusts each row's own resolved_at. Here, the question's other rows are witnesses too.
WITH late AS (
    SELECT f.forecaster
    FROM skill._forecasts() AS f
    LEFT JOIN skill._answers AS answers ON f.question_id = answers.question_id
    WHERE f.is_resolved
        AND NOT f.is_void
        AND skill._is_named(f.forecaster)
        AND f.forecast_at
        >= least(CASE WHEN NOT f.is_choice THEN f.resolved_at END, answers.known_at)
    UNION ALL
    SELECT forecaster FROM skill._series_forecasts()
    WHERE forecast_at >= target_at
    UNION ALL
    SELECT forecaster FROM skill._series_quantiles()
    WHERE forecast_at >= target_at
    GROUP BY forecaster, series, forecast_at, horizon
)

SELECT
    count(*) AS amount,
    format('%s (%s)', skill._visible(forecaster), count(*)) AS finding
FROM late
GROUP BY forecaster;

COMMENT ON VIEW skill._after_resolution IS
'Forecasts made when the answer was known, by source.';

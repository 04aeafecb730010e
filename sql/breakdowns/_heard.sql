CREATE OR REPLACE VIEW skill._heard AS
SELECT
    forecaster COLLATE "C" AS forecaster,
    question_id COLLATE "C" AS question_id,
    -- PostgreSQL raises an error when a product underflows.
    CASE WHEN probability < 1e-100 THEN 0 ELSE probability END AS probability,
    forecast_at,
    timezone('UTC', forecast_at)::date AS day,
    row_serial,
    row_label COLLATE "C" AS row_label
FROM skill._forecasts()
-- Given these tests one by one, the planner would expect a row in a thousand to pass.
WHERE CASE WHEN is_open OR is_resolved THEN
            isfinite(forecast_at)
            AND skill._is_named(forecaster)
            AND skill._is_usable(probability, forecast_at, resolved_at, closes_at)
            AND forecaster <> all(array(
                SELECT s.forecaster FROM skill.source AS s
                WHERE s.kind = 'reference'
            ))
    END;

COMMENT ON VIEW skill._heard IS
'Every dated forecast that could be published, open or resolved, but for those of references.';

CREATE OR REPLACE VIEW skill._repeated_rows AS
WITH alike AS (
    SELECT
        forecaster,
        count(*) AS n,
        -- Forecasts that merely look alike will soon differ in their outcomes. And without a time,
        -- nothing tells a copy from one more round number.
        CASE
            WHEN bool_and(outcome) = bool_or(outcome) AND (
                    coalesce(resolved_at, forecast_at) IS NOT NULL
                    OR abs(probability * 20 - round(probability * 20)) > 1e-6
                ) THEN count(*) - 1
            ELSE 0
        END AS copies
    FROM skill._host_rows()
    WHERE question_id IS NULL AND is_resolved AND NOT is_choice
        AND probability BETWEEN 0 AND 1 AND outcome IS NOT NULL
    GROUP BY probability, coalesce(resolved_at, forecast_at), forecaster, topic
)

SELECT
    sum(copies) AS amount,
    format('%s (%s of %s rows)', skill._visible(forecaster), sum(copies), sum(n)) AS finding
FROM alike
GROUP BY forecaster
HAVING skill._is_named(forecaster) AND sum(copies) >= greatest(10, sum(n) / 2);

COMMENT ON VIEW skill._repeated_rows IS
'The copies among a source''s rows that name no question, if they are at least half.';

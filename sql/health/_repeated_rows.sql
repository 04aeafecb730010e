CREATE OR REPLACE VIEW skill._repeated_rows AS
WITH alike AS (
    SELECT
        forecaster,
        count(*) AS n,
        -- Forecasts that merely look alike will soon differ in their outcomes.
        CASE WHEN bool_and(outcome) = bool_or(outcome) THEN count(*) - 1 ELSE 0 END AS copies
    FROM skill._resolved
    WHERE (SELECT skill._bound('question') IS NULL) AND num_nulls(fault) <> 0
    GROUP BY forecaster, probability, coalesce(resolved_at, forecast_at), topic
)

SELECT
    sum(copies) AS amount,
    format('%s (%s of %s rows)', forecaster, sum(copies), sum(n)) AS finding
FROM alike
GROUP BY forecaster
HAVING sum(copies) >= greatest(10, sum(n) / 2);

COMMENT ON VIEW skill._repeated_rows IS
'Without a question column, the copies in each record that is at least half copies.';

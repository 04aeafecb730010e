CREATE OR REPLACE VIEW skill._repeated_rows AS
WITH keyed AS NOT MATERIALIZED (
    SELECT
        forecaster,
        outcome,
        -- Without a time, nothing tells a copy from one more round number.
        coalesce(resolved_at, forecast_at) IS NOT NULL
        OR abs(probability * 20 - round(probability * 20)) > 1e-6 AS is_distinctive,
        hashfloat8extended(probability, hashfloat8extended(
            coalesce(date_part('epoch', coalesce(resolved_at, forecast_at)), 0),
            skill._answer_key(forecaster, coalesce(topic, ''))
        )) AS likeness
    FROM skill._forecasts()
    WHERE question_id IS NULL
        AND is_resolved
        AND NOT is_choice
        AND skill._bad_value(probability, outcome IS NOT NULL) IS NULL
),

repeats AS (
    SELECT count(*) - count(DISTINCT likeness) FILTER (WHERE outcome IS NOT NULL) AS n
    FROM keyed
),

alike AS (
    SELECT
        forecaster,
        count(*) AS n,
        -- Forecasts that merely look alike will soon differ in their outcomes.
        CASE
            WHEN bool_and(is_distinctive) AND bool_and(outcome) = bool_or(outcome) THEN count(*) - 1
            ELSE 0
        END AS copies
    FROM keyed
    WHERE (SELECT r.n >= 10 FROM repeats AS r)
    GROUP BY forecaster, likeness
)

SELECT
    sum(copies) AS amount,
    format('%s (%s of %s rows)', skill._visible(forecaster), sum(copies), sum(n)) AS finding
FROM alike
GROUP BY forecaster
HAVING skill._is_named(forecaster) AND sum(copies) >= greatest(10, sum(n) / 2);

COMMENT ON VIEW skill._repeated_rows IS
'The copies among a source''s rows that name no question, if they are at least half.';

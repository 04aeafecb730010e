CREATE OR REPLACE VIEW skill.series_weights AS
WITH shares AS NOT MATERIALIZED (
    SELECT
        series,
        forecaster,
        weight
    FROM skill._weights
    WHERE is_series
    UNION ALL
    SELECT DISTINCT
        series,
        forecaster,
        0 AS weight
    FROM skill.series_forecast
),

with_the_rest AS (
    SELECT * FROM shares
    UNION ALL
    SELECT
        series,
        'random_walk' AS forecaster,
        1 - sum(weight) AS weight
    FROM shares
    GROUP BY series
    HAVING sum(weight) < 1 - 1e-12
)

SELECT
    series,
    forecaster,
    sum(weight) AS weight
FROM with_the_rest
WHERE (SELECT skill._require_all_rows(current_user, in_series => TRUE))
GROUP BY series, forecaster;

COMMENT ON VIEW skill.series_weights IS 'How to mix the models of each series, as last checked.';
COMMENT ON COLUMN skill.series_weights.series IS 'The series.';
COMMENT ON COLUMN skill.series_weights.forecaster IS
'Each of its models, and random_walk (predict last_observed) with what they have not earned.';
COMMENT ON COLUMN skill.series_weights.weight IS 'Sums to 1 over a series; 0 for a non-member.';

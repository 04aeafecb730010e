CREATE OR REPLACE VIEW skill.series_weights AS
WITH models AS NOT MATERIALIZED (
    SELECT DISTINCT
        series,
        forecaster
    FROM skill.series_forecast
),

shares AS (
    SELECT
        series,
        forecaster,
        weight
    FROM skill._weights
    WHERE is_series
    UNION ALL
    SELECT
        series,
        forecaster,
        0 AS weight
    FROM models
    UNION ALL
    SELECT DISTINCT
        models.series,
        'random_walk' AS forecaster,
        1 AS weight
    FROM models
    WHERE NOT EXISTS (
            SELECT FROM skill._seats AS s
            WHERE s.series = models.series
        )
)

SELECT
    series,
    forecaster,
    sum(weight) AS weight
FROM shares
WHERE (SELECT skill._require_all_rows(current_user, in_series => TRUE))
GROUP BY series, forecaster;

COMMENT ON VIEW skill.series_weights IS 'How to mix the models of each series, as last checked.';
COMMENT ON COLUMN skill.series_weights.series IS 'The series.';
COMMENT ON COLUMN skill.series_weights.forecaster IS
'Each of its models, and random_walk (predict last_observed) where none is a member.';
COMMENT ON COLUMN skill.series_weights.weight IS 'Sums to 1 over a series; 0 for a non-member.';

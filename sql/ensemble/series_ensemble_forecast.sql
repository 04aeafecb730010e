CREATE OR REPLACE VIEW skill.series_ensemble_forecast AS
WITH latest AS (
    SELECT DISTINCT ON (f.series, f.target_at, coalesce(v.member, f.forecaster))
        f.*,
        v.merit AS weight
    FROM skill.series_forecast AS f
    LEFT JOIN skill._voices AS v ON f.series = v.series AND f.forecaster = v.forecaster
    WHERE f.actual IS NULL
        AND f.forecast_at < f.target_at
        AND NOT skill._is_future(f.forecast_at)
        AND NOT EXISTS (
            SELECT FROM skill.series_forecast AS other
            WHERE other.series = f.series
                AND other.target_at = f.target_at
                AND other.actual IS NOT NULL
        )
    ORDER BY
        f.series ASC, f.target_at ASC, coalesce(v.member, f.forecaster) ASC, v.age ASC,
        f.forecast_at DESC
),

mixed AS (
    SELECT
        series,
        target_at,
        count(weight) AS members,
        avg(predicted) FILTER (WHERE weight IS NOT NULL) AS mean,
        sum(weight * predicted) AS weighted_sum,
        sum(weight) AS total_weight,
        (array_agg(
            last_observed
            ORDER BY weight IS NULL ASC, forecast_at DESC, last_observed ASC
        ))[1] AS last_observed
    FROM latest
    GROUP BY series, target_at
)

SELECT
    series,
    target_at,
    members,
    coalesce(mean, last_observed) AS mean_predicted,
    coalesce(skill._mix(weighted_sum, total_weight, mean), last_observed) AS weighted_predicted,
    last_observed
FROM mixed
WHERE (SELECT skill._require_all_rows(current_user, in_series => TRUE));

COMMENT ON VIEW skill.series_ensemble_forecast IS
'For each target without an actual, the mean of each member''s latest forecast. Live.';
COMMENT ON COLUMN skill.series_ensemble_forecast.series IS 'The series.';
COMMENT ON COLUMN skill.series_ensemble_forecast.target_at IS 'The time whose value is forecast.';
COMMENT ON COLUMN skill.series_ensemble_forecast.members IS 'How many members forecast it.';
COMMENT ON COLUMN skill.series_ensemble_forecast.mean_predicted IS
'Their plain mean; last_observed with none.';
COMMENT ON COLUMN skill.series_ensemble_forecast.weighted_predicted IS
'Their mean by skill.series_weights, rescaled over them; otherwise as mean_predicted.';
COMMENT ON COLUMN skill.series_ensemble_forecast.last_observed IS
'The random walk''s forecast: from the latest row of a member or, with none, of any model.';

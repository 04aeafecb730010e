-- It reads the table and not skill._series_rows, so that a grant on this view alone is enough.
CREATE OR REPLACE VIEW skill.series_ensemble_forecast AS
WITH shares AS (
    SELECT
        *,
        greatest(1 - sum(weight) OVER (PARTITION BY series), 0) AS rest
    FROM skill._weights
),

latest AS (
    SELECT DISTINCT ON (f.series, f.target_at, coalesce(v.member, f.forecaster))
        f.*,
        w.weight,
        w.rest,
        abs(f.last_observed - known.actual) AS staleness
    FROM (SELECT DISTINCT s.series FROM skill.series_forecast AS s) AS one
    LEFT JOIN LATERAL (
        SELECT
            k.target_at,
            k.actual
        FROM skill.series_forecast AS k
        WHERE k.series = one.series AND k.actual IS NOT NULL AND NOT skill._is_future(k.target_at)
        ORDER BY k.target_at DESC LIMIT 1
    ) AS known ON TRUE
    INNER JOIN skill.series_forecast AS f
        ON one.series = f.series AND f.target_at > coalesce(known.target_at, '-infinity')
    LEFT JOIN skill._voices AS v ON f.series = v.series AND f.forecaster = v.forecaster
    LEFT JOIN shares AS w ON f.series = w.series AND v.member = w.forecaster
    WHERE f.actual IS NULL AND f.forecast_at < f.target_at AND NOT skill._is_future(f.forecast_at)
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
        max(rest) AS rest,
        (array_agg(
            last_observed
            ORDER BY forecast_at DESC, staleness ASC, last_observed ASC
        ))[1] AS walk
    FROM latest
    GROUP BY series, target_at
)

SELECT
    series,
    target_at,
    members,
    coalesce(mean, walk) AS mean_predicted,
    skill._mix(weighted_sum + rest * walk, total_weight + rest, walk) AS weighted_predicted,
    walk AS last_observed
FROM mixed
WHERE (SELECT skill._require_all_rows(current_user, in_series => TRUE));

COMMENT ON VIEW skill.series_ensemble_forecast IS
'For each target after its series'' latest actual, the mix of members'' latest forecasts. Live.';
COMMENT ON COLUMN skill.series_ensemble_forecast.series IS 'The series.';
COMMENT ON COLUMN skill.series_ensemble_forecast.target_at IS 'The time whose value is forecast.';
COMMENT ON COLUMN skill.series_ensemble_forecast.members IS 'How many members forecast it.';
COMMENT ON COLUMN skill.series_ensemble_forecast.mean_predicted IS
'Their plain mean; last_observed with none.';
COMMENT ON COLUMN skill.series_ensemble_forecast.weighted_predicted IS
'Their mean with the random walk by skill.series_weights, rescaled over those; else last_observed.';
COMMENT ON COLUMN skill.series_ensemble_forecast.last_observed IS
'The random walk''s forecast: of the latest origin''s values, the nearest to the latest actual.';

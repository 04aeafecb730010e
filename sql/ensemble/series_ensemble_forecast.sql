-- It reads the table and not skill._series_rows, so that a grant on this view alone is enough.
-- The infinite bounds have the planner expect few rows, and so not compile the query.
CREATE OR REPLACE VIEW skill.series_ensemble_forecast AS
WITH shares AS (
    SELECT
        *,
        greatest(1 - sum(weight) OVER (PARTITION BY series), 0) AS rest
    FROM skill._weights
),

latest AS (
    SELECT DISTINCT ON (one.series, f.target, coalesce(v.member, f.forecaster))
        f.*,
        one.series,
        w.weight,
        w.rest
    FROM (SELECT DISTINCT s.series FROM skill.series_forecast AS s) AS one
    LEFT JOIN LATERAL (
        SELECT k.target_at FROM skill.series_forecast AS k
        WHERE k.series = one.series AND k.actual IS NOT NULL AND NOT skill._is_future(k.target_at)
        ORDER BY k.target_at DESC LIMIT 1
    ) AS known ON TRUE
    INNER JOIN LATERAL (
        SELECT
            array_agg(o.*) AS forecasts,
            CASE WHEN skill._are_at_odds(array_agg(o.*)) THEN (
                    SELECT coalesce(array_agg(recent.forecast), '{}') FROM (
                        SELECT p AS forecast FROM skill.series_forecast AS p -- noqa: RF02
                        WHERE p.series = one.series
                            AND p.target_at > '-infinity' AND p.target_at < known.target_at
                            AND p.actual IS NOT NULL AND p.forecast_at < p.target_at
                        ORDER BY p.target_at DESC, p.forecaster DESC, p.forecast_at DESC LIMIT 1000
                    ) AS recent
                )
            END AS earlier
        FROM skill.series_forecast AS o
        WHERE o.series = one.series
            AND o.target_at BETWEEN coalesce(known.target_at, '-infinity') AND 'infinity'
            AND o.forecast_at < o.target_at AND NOT skill._is_future(o.forecast_at)
        HAVING bool_or(o.actual IS NULL)
    ) AS ahead ON TRUE
    CROSS JOIN skill._open_forecasts(ahead.forecasts, known.target_at, ahead.earlier) AS f
    LEFT JOIN skill._seated AS v ON one.series = v.series AND f.forecaster = v.forecaster
    LEFT JOIN shares AS w ON one.series = w.series AND v.member = w.forecaster
    ORDER BY
        one.series ASC, f.target ASC, coalesce(v.member, f.forecaster) ASC, v.age ASC,
        f.forecast_at DESC
),

mixed AS (
    SELECT
        series,
        target AS target_at,
        count(weight) AS members,
        avg(predicted) FILTER (WHERE weight IS NOT NULL) AS mean,
        sum(weight * predicted) AS weighted_sum,
        sum(weight) AS total_weight,
        max(rest) AS rest,
        (array_agg(walk ORDER BY forecast_at DESC, walk ASC))[1] AS walk
    FROM latest
    GROUP BY series, target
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
COMMENT ON COLUMN skill.series_ensemble_forecast.target_at IS
'The time whose value is forecast: the earliest, where the models'' clocks differ a little.';
COMMENT ON COLUMN skill.series_ensemble_forecast.members IS 'How many members forecast it.';
COMMENT ON COLUMN skill.series_ensemble_forecast.mean_predicted IS
'Their plain mean; last_observed with none.';
COMMENT ON COLUMN skill.series_ensemble_forecast.weighted_predicted IS
'Their mean with the random walk by skill.series_weights, rescaled over those; else last_observed.';
COMMENT ON COLUMN skill.series_ensemble_forecast.last_observed IS
'The random walk''s forecast: the best feed''s value at the latest origin.';

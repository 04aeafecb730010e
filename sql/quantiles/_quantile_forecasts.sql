CREATE OR REPLACE VIEW skill._quantile_forecasts AS
WITH quantiles AS (
    SELECT
        *,
        skill._millionths(level) AS place,
        predicted - actual AS miss
    FROM skill._series_quantiles()
),

forecasts AS (
    SELECT
        forecaster,
        series,
        horizon,
        forecast_at,
        min(target_at) AS target_at,
        max(target_at) AS last_target_at,
        min(actual) AS actual,
        max(actual) AS highest_actual,
        count(*) AS size,
        count(actual) AS filled,
        array_agg(place ORDER BY place) AS levels,
        array_agg(1000000 - place ORDER BY 1000000 - place) AS mirrored,
        array_agg(predicted ORDER BY level) <> array_agg(predicted ORDER BY predicted) AS crosses,
        -- Each end of an interval adds its own part of the width, so no row needs its partner.
        sum(CASE
            WHEN place < 500000 THEN -2 * level * miss
            WHEN place > 500000 THEN 2 * (1 - level) * miss
        END) AS width,
        sum(2 * miss) FILTER (WHERE miss > 0 AND place < 500000) AS too_high,
        sum(-2 * miss) FILTER (WHERE miss < 0 AND place > 500000) AS too_low,
        min(miss) FILTER (WHERE place = 500000) AS median_miss,
        least(count(*) FILTER (WHERE miss <= 0), count(*) FILTER (WHERE miss >= 0)) AS covering
    FROM quantiles
    GROUP BY forecaster, series, forecast_at, horizon
),

parts AS (
    SELECT
        *,
        greatest(width, 0) / size AS dispersion,
        (coalesce(too_high, 0) + greatest(median_miss, 0)) / size AS overprediction,
        (coalesce(too_low, 0) + greatest(-median_miss, 0)) / size AS underprediction
    FROM forecasts
)

SELECT
    f.forecaster,
    f.series,
    f.horizon,
    f.forecast_at,
    f.target_at,
    f.actual,
    f.levels,
    f.covering,
    f.dispersion + f.overprediction + f.underprediction AS wis,
    f.dispersion,
    f.overprediction,
    f.underprediction,
    skill._covers(f.levels, f.covering, 250000) AS covered_50,
    skill._covers(f.levels, f.covering, 50000) AS covered_90,
    CASE
        WHEN f.target_at <> f.last_target_at THEN 'mixed_targets'
        WHEN f.forecast_at >= f.target_at THEN 'after_target'
        WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
        WHEN 500000 <> all(f.levels) THEN 'no_median'
        WHEN f.levels <> f.mirrored THEN 'unpaired_level'
        WHEN f.crosses THEN 'crossing'
        WHEN f.actual <> f.highest_actual THEN 'mixed_actuals'
        WHEN f.filled NOT IN (0, f.size) THEN 'partly_filled'
    END AS fault
FROM parts AS f
LEFT JOIN skill._cutoffs() AS cutoff ON f.forecaster = cutoff.forecaster;

COMMENT ON VIEW skill._quantile_forecasts IS
'Every quantile forecast with its first fault. Its scores hold only with an actual and no fault.
levels is in millionths, and covering counts its intervals, from the widest, that hold the actual.';

CREATE OR REPLACE FUNCTION skill.decomposition_for(bins integer DEFAULT 10)
RETURNS TABLE (
    forecaster text,
    n bigint,
    brier float8,
    reliability float8,
    resolution float8,
    uncertainty float8,
    within_bins float8
)
LANGUAGE sql STABLE
AS $$
    WITH rated AS (
        SELECT
            *,
            yes::float8 / n AS rate,
            sum(yes) OVER own / (sum(n) OVER own)::float8 AS base_rate
        FROM skill._bins(NULL, bins)
        WINDOW own AS (PARTITION BY forecaster)
    ),
    sums AS (
        SELECT
            forecaster,
            base_rate,
            sum(n)::bigint AS n,
            sum(loss) AS loss,
            sum(n * (mean_probability - rate) ^ 2) AS reliability,
            sum(n * (rate - base_rate) ^ 2) AS between_bins,
            -- Murphy's terms add up to the loss of forecasts rounded to their bin's mean. What the
            -- unrounded ones gain on that is resolution too, and makes the sum exact.
            sum(skill._reference_loss(n, yes, mean_probability) - loss) AS within_bins
        FROM rated
        GROUP BY forecaster, base_rate
    )
    SELECT
        forecaster, n, loss / n, reliability / n, (between_bins + within_bins) / n,
        base_rate * (1 - base_rate), within_bins / n
    FROM sums
    ORDER BY forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.decomposition_for IS 'skill.decomposition with another number of bins.';

CREATE OR REPLACE FUNCTION skill.decomposition_for(bins integer DEFAULT 10)
RETURNS TABLE (
    forecaster text,
    n bigint,
    brier float8,
    reliability float8,
    resolution float8,
    uncertainty float8,
    within_bins float8,
    left_out bigint
)
LANGUAGE sql STABLE
AS $$
    WITH cells AS (SELECT * FROM skill._bins(NULL, bins, with_choices => FALSE)),
    binned AS (
        SELECT *, sum(yes) OVER source / sum(weight) OVER source AS base_rate
        FROM cells WHERE bin IS NOT NULL
        WINDOW source AS (PARTITION BY forecaster)
    ),
    sums AS (
        SELECT
            forecaster,
            sum(ended)::bigint AS n,
            sum(weight) AS covered,
            sum(loss) AS loss,
            sum(skill._loss_of_rate(weight, yes, base_rate)) AS uncertainty,
            sum(weight * (mean_probability - yes / weight) ^ 2) AS reliability,
            sum(weight * (yes / weight - base_rate) ^ 2) AS between_bins,
            -- Murphy's terms add up to the loss of forecasts rounded to their bin's mean. What the
            -- unrounded ones gain on that is resolution too, and makes the sum exact.
            sum(skill._loss_of_rate(weight, yes, mean_probability) - loss) AS within_bins
        FROM binned
        GROUP BY forecaster
    )
    SELECT
        forecaster, coalesce(n, 0), loss / covered, reliability / covered,
        (between_bins + within_bins) / covered, uncertainty / covered, within_bins / covered,
        coalesce(left_out, 0)
    FROM sums
    FULL JOIN (
        SELECT forecaster, ended_yes AS left_out FROM cells WHERE bin IS NULL
    ) AS choices USING (forecaster)
    ORDER BY forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.decomposition_for IS 'skill.decomposition with another number of bins.';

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
    said AS (SELECT * FROM cells WHERE bin IS NOT NULL),
    sources AS (
        SELECT
            forecaster,
            sum(ended)::bigint AS n,
            sum(ended_yes) AS all_yes,
            sum(meant_yes) / sum(meant) AS base_rate,
            sum(ended) - sum(weight) AS gap,
            sum(ended_yes) - sum(yes) AS gap_on_yes
        FROM said
        GROUP BY forecaster
    ),
    binned AS (
        SELECT forecaster, weight, yes, mean_probability, loss FROM said
        UNION ALL
        -- Time that is not covered is one more bin, which says the base rate.
        SELECT
            forecaster, gap, gap_on_yes, base_rate,
            skill._loss_of_rate(gap, gap_on_yes, base_rate)
        FROM sources
        WHERE gap > 1e-9
    ),
    sums AS (
        SELECT
            forecaster,
            n,
            skill._loss_of_rate(n, all_yes, base_rate) AS uncertainty,
            sum(loss) AS loss,
            sum(weight * (mean_probability - yes / weight) ^ 2) AS reliability,
            sum(weight * (yes / weight - base_rate) ^ 2) AS between_bins,
            -- Murphy's terms add up to the loss of forecasts rounded to their bin's mean. What the
            -- unrounded ones gain on that is resolution too, and makes the sum exact.
            sum(skill._loss_of_rate(weight, yes, mean_probability) - loss) AS within_bins
        FROM binned INNER JOIN sources USING (forecaster)
        GROUP BY forecaster, base_rate, n, all_yes
    )
    SELECT
        forecaster, coalesce(n, 0), loss / n, reliability / n, (between_bins + within_bins) / n,
        uncertainty / n, within_bins / n, coalesce(left_out, 0)
    FROM sums
    FULL JOIN (
        SELECT forecaster, ended_yes AS left_out FROM cells WHERE bin IS NULL
    ) AS choices USING (forecaster)
    ORDER BY forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.decomposition_for IS 'skill.decomposition with another number of bins.';

CREATE OR REPLACE FUNCTION skill._loss_sums(
    policy skill.policy, since timestamptz, until timestamptz, topic text, fresh_only boolean
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    yes bigint,
    loss float8,
    loss_squared float8,
    reference_loss float8,
    reference_squared float8,
    loss_by_reference float8,
    gap float8
)
LANGUAGE plpgsql STABLE
-- Planned for the arguments at hand, the branches and filters that they do not use fall away.
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    reference text := policy.reference;
    averaged boolean := policy.forecast = 'average';
    repeated bigint[] := (SELECT skill._repeated_keys(policy.forecast));
BEGIN
    RETURN QUERY
    -- A constant reference has one loss for YES and one for NO. So two cells a source are enough,
    -- and the base rate needs no second pass over the forecasts. Rows that are not wanted still
    -- belong to the pool, and gather under NULL.
    WITH cells AS (
        SELECT
            CASE WHEN fresh OR NOT fresh_only THEN forecaster END COLLATE "C" AS forecaster,
            outcome,
            count(*) AS n,
            count(*) * outcome::integer AS yes,
            sum(loss) AS loss,
            sum(loss * loss) AS loss_squared,
            CASE WHEN averaged THEN sum(gap) ELSE 0 END AS gap,
            CASE WHEN averaged THEN sum(gap * gap) ELSE 0 END AS gap_squared,
            CASE WHEN averaged THEN sum(loss * gap) ELSE 0 END AS loss_by_gap,
            CASE reference WHEN 'known' THEN sum(known_loss) END AS known_loss,
            CASE reference WHEN 'known' THEN sum(known_loss * known_loss) END AS known_squared,
            CASE reference WHEN 'known' THEN sum(loss * known_loss) END AS loss_by_known
        FROM skill._ranked_rows(reference, policy.forecast, policy.lead_days, repeated) AS r
        WHERE skill._in_slice(resolved_at, r.topic, since, until, _loss_sums.topic)
        GROUP BY 1, outcome
    ),
    rated AS (
        SELECT *, skill._reference_rate(
            reference, sum(n) OVER own, sum(yes) OVER own, sum(n) OVER (), sum(yes) OVER ()
        ) AS rate
        FROM cells
        WINDOW own AS (PARTITION BY forecaster)
    )
    SELECT
        forecaster, sum(n)::bigint, sum(yes)::bigint, sum(ranked_loss),
        sum(loss_squared + coalesce(2 * on_each * loss_by_gap + on_each ^ 2 * gap_squared, 0)),
        sum(skill._reference_loss(n, yes, rate, known_loss)),
        sum(coalesce(known_squared, n * on_each ^ 2)),
        sum(coalesce(loss_by_known, ranked_loss * on_each)),
        sum(gap)
    FROM rated, LATERAL (
        SELECT
            skill._reference_loss(1, outcome::integer, rate) AS on_each,
            skill._ranked_loss(loss, gap, gap * outcome::integer, rate) AS ranked_loss
    ) AS cell
    WHERE forecaster IS NOT NULL
    GROUP BY forecaster;
END
$$;

COMMENT ON FUNCTION skill._loss_sums IS
'For each source, the sums from which its skill and that skill''s standard error follow.';

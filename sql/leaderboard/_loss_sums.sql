CREATE OR REPLACE FUNCTION skill._loss_sums(
    policy skill.policy, since timestamptz, until timestamptz, topic text, fresh_only boolean
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    base_rate float8,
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
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    reference text := policy.reference;
    averaged boolean := policy.forecast = 'average';
    with_choices boolean := skill._has_choices();
    given boolean := reference = 'known' OR with_choices;
    shortcut skill._shortcut := (SELECT skill._find_shortcut(policy.forecast));
BEGIN
    RETURN QUERY
    -- A constant reference has one loss for YES and one for NO. So two cells a source are enough,
    -- and the base rate needs no second pass over the forecasts. Rows that are not wanted still
    -- belong to the pool, and gather under NULL. Choice questions make a third cell.
    WITH cells AS (
        SELECT
            CASE WHEN fresh OR NOT fresh_only THEN forecaster END COLLATE "C" AS forecaster,
            outcome,
            count(*) AS n,
            count(*) * num_nonnulls(outcome) AS yes_or_no,
            count(*) * outcome::integer AS yes,
            sum(loss) AS loss,
            sum(loss * loss) AS loss_squared,
            CASE WHEN averaged THEN sum(gap) ELSE 0 END AS gap,
            CASE WHEN averaged THEN sum(gap * gap) ELSE 0 END AS gap_squared,
            CASE WHEN averaged THEN sum(loss * gap) ELSE 0 END AS loss_by_gap,
            CASE WHEN given THEN sum(reference_loss) END AS given_loss,
            CASE WHEN given THEN sum(reference_loss * reference_loss) END AS given_squared,
            CASE WHEN given THEN sum(loss * reference_loss) END AS loss_by_given
        FROM skill._ranked_rows(
            reference, policy.forecast, policy.lead_days, shortcut, since, until, _loss_sums.topic,
            CASE WHEN fresh_only THEN 'fresh' END, with_choices)
        GROUP BY 1, outcome
    ),
    rated AS (
        SELECT *, skill._reference_rate(
            reference, sum(yes_or_no) OVER own, sum(yes) OVER own,
            sum(yes_or_no) OVER (), sum(yes) OVER ()
        ) AS rate
        FROM cells
        WINDOW own AS (PARTITION BY forecaster)
    )
    SELECT
        forecaster, sum(n)::bigint, sum(yes)::float8 / nullif(sum(yes_or_no), 0), sum(ranked_loss),
        sum(loss_squared + 2 * on_each * loss_by_gap + on_each ^ 2 * gap_squared),
        sum(skill._reference_loss(n, yes, rate, given_loss)),
        sum(coalesce(given_squared, n * on_each ^ 2)),
        sum(coalesce(loss_by_given, ranked_loss * on_each)),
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

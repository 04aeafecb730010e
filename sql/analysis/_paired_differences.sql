CREATE OR REPLACE FUNCTION skill._paired_differences(sources text[], cluster_by text)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    std_error float8,
    clustered_by text,
    clusters bigint,
    df bigint
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
-- The planner cannot estimate the joins, and would loop over them.
SET enable_nestloop = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    zone text := skill._zone();
    units text[] := ARRAY[skill._clustering(cluster_by)];
BEGIN
    IF cluster_by IS NULL AND EXISTS (SELECT FROM skill._host_rows() WHERE event IS NOT NULL) THEN
        units := units || 'event'::text;
    END IF;

    RETURN QUERY
    WITH by_cluster AS (
        SELECT
            a, b, unit, count(*) AS n, sum(covered) AS weight,
            sum(loss_a) AS loss_a, sum(loss_b) AS loss_b, sum(loss_a - loss_b) AS gap
        FROM skill._shared(policy, sources, NULL), unnest(units) AS unit,
            LATERAL (
                SELECT
                    CASE WHEN unit NOT IN ('question', 'event')
                        THEN skill._period_start(due_at, unit, zone) END AS period,
                    CASE unit WHEN 'event' THEN event END AS of_event
            ) AS cluster
        -- A question that is in no period, or of no event, is a cluster of its own.
        GROUP BY
            a, b, unit, period, of_event, CASE WHEN num_nulls(period, of_event) = 2 THEN number END
    ),
    centred AS (
        SELECT *, gap - weight * sum(gap) OVER pair / sum(weight) OVER pair AS residual
        FROM by_cluster
        WINDOW pair AS (PARTITION BY a, b, unit)
    ),
    by_unit AS (
        SELECT
            a, b, sum(n)::bigint AS n, sum(loss_a) / sum(weight) AS brier_a,
            sum(loss_b) / sum(weight) AS brier_b, sum(gap) / sum(weight) AS difference,
            sqrt(sum(residual ^ 2) * count(*) / nullif(count(*) - 1, 0)) / sum(weight) AS std_error,
            unit, count(*) AS clusters,
            -- Kish's effective number, less one: a few large clusters are few, however many small
            -- ones there are beside them. Equal clusters give clusters - 1, rounding or not.
            floor(sum(weight) ^ 2 / sum(weight ^ 2) * (1 + 1e-12))::bigint - 1 AS df
        FROM centred
        GROUP BY a, b, unit
        HAVING unit = units[1] OR count(*) < sum(n)
    )
    SELECT DISTINCT ON (a, b)
        a, b, n, brier_a, brier_b, difference, std_error, unit, clusters,
        min(df) OVER (PARTITION BY a, b)
    FROM by_unit
    ORDER BY a, b, df > 0, skill._rank_key(std_error) DESC, unit;
END
$$;

COMMENT ON FUNCTION skill._paired_differences IS
'For each pair that shares a question, in the order given: the mean difference of their losses, and
its cluster-robust standard error. By default, days or events give that, whichever makes it larger.';

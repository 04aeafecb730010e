CREATE OR REPLACE FUNCTION skill._paired_differences(sources text[], clustered_by text)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    std_error float8,
    clusters bigint,
    df bigint
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
-- The planner cannot estimate the join. It would loop over it, or sort its millions of rows.
SET enable_nestloop = off
SET enable_sort = off
AS $$
#variable_conflict use_column
DECLARE
    zone text := skill._zone();
    chosen text := (SELECT forecast FROM skill.policy);
    averaged boolean := chosen = 'average';
    -- Where a replaced version's forecasts do not lapse, it would lose merely for being older.
    by_version boolean := chosen IN ('latest', 'first')
        AND EXISTS (SELECT FROM skill._versions WHERE forecaster = ANY (sources));
BEGIN
    RETURN QUERY
    WITH counted AS NOT MATERIALIZED (
        SELECT
            array_position(sources, c.forecaster) AS source,
            question_id COLLATE "C" AS question_id,
            CASE WHEN clustered_by <> 'question'
                THEN skill._period_start(due_at, clustered_by, zone) END AS period,
            loss, share, stands_from, stands_until, forecast_at, runs.newest, runs.began, runs.ended
        FROM skill._spans() AS c
        LEFT JOIN skill._version_runs() AS runs ON by_version AND runs.forecaster = c.forecaster
        WHERE c.forecaster = ANY (sources) AND share > 0
    ),
    whole AS MATERIALIZED (
        SELECT source, question_id, period, loss, forecast_at, newest, began, ended FROM counted
    ),
    courses AS MATERIALIZED (
        SELECT
            source, question_id, period, min(stands_from) AS since, max(stands_until) AS until,
            array_agg(stands_from ORDER BY stands_from) AS starts,
            array_agg(loss ORDER BY stands_from) AS losses,
            array_agg(coalesce(accrued, 0) ORDER BY stands_from) AS accrued
        FROM (
            SELECT *, sum(share * loss) OVER (
                PARTITION BY source, question_id ORDER BY stands_from
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
            ) AS accrued
            FROM counted
        ) AS accruing
        GROUP BY source, question_id, period
    ),
    shared AS (
        SELECT
            a.source AS a, b.source AS b, a.question_id, greatest(a.period, b.period) AS period,
            1::float8 AS weight, a.loss AS loss_a, b.loss AS loss_b
        FROM whole AS a
        INNER JOIN whole AS b ON a.question_id = b.question_id AND a.source < b.source
        WHERE NOT averaged AND (NOT by_version OR (a.newest = b.newest AND (
            least(a.forecast_at, b.forecast_at) < greatest(a.began, b.began)
            OR greatest(a.forecast_at, b.forecast_at) > least(a.ended, b.ended))) IS NOT TRUE)
        UNION ALL
        SELECT
            a.source, b.source, a.question_id, greatest(a.period, b.period), upper - lower,
            skill._loss_until(upper, a.starts, a.losses, a.accrued)
            - skill._loss_until(lower, a.starts, a.losses, a.accrued),
            skill._loss_until(upper, b.starts, b.losses, b.accrued)
            - skill._loss_until(lower, b.starts, b.losses, b.accrued)
        FROM courses AS a
        INNER JOIN courses AS b ON a.question_id = b.question_id AND a.source < b.source
        CROSS JOIN LATERAL (
            SELECT greatest(a.since, b.since) AS lower, least(a.until, b.until) AS upper) AS overlap
        WHERE averaged AND lower < upper
    ),
    by_cluster AS MATERIALIZED (
        SELECT
            a, b, count(*) AS n, sum(weight) AS weight,
            sum(loss_a) AS loss_a, sum(loss_b) AS loss_b, sum(loss_a - loss_b) AS gap
        FROM shared
        -- A question that is in no period is a cluster of its own.
        GROUP BY a, b, period, CASE WHEN period IS NULL THEN question_id END
    ),
    centred AS (
        SELECT *, gap - weight * sum(gap) OVER pair / sum(weight) OVER pair AS residual
        FROM by_cluster
        WINDOW pair AS (PARTITION BY a, b)
    )
    SELECT
        sources[a], sources[b], sum(n)::bigint,
        sum(loss_a) / sum(weight), sum(loss_b) / sum(weight), sum(gap) / sum(weight),
        sqrt(sum(residual ^ 2) * count(*) / nullif(count(*) - 1, 0)) / sum(weight),
        count(*),
        -- Kish's effective number, less one: a few large clusters are few, however many small
        -- ones there are beside them. Equal clusters give the usual clusters - 1, rounding or not.
        floor(sum(weight) ^ 2 / sum(weight ^ 2) * (1 + 1e-12))::bigint - 1
    FROM centred
    GROUP BY a, b;
END
$$;

COMMENT ON FUNCTION skill._paired_differences IS
'For each pair that shares a question, in the order given: the mean difference of their losses, and
its cluster-robust standard error. Under "average", both are over the time in which both stood.';

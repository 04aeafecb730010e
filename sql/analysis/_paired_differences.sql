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
BEGIN
    RETURN QUERY
    WITH losses AS MATERIALIZED (
        SELECT
            array_position(sources, forecaster) AS source,
            question_id COLLATE "C" AS question_id,
            loss,
            CASE WHEN clustered_by <> 'question'
                THEN skill._period_start(resolved_at, clustered_by, zone) END AS period
        FROM skill.scored
        WHERE forecaster = ANY (sources)
    ),
    by_cluster AS MATERIALIZED (
        SELECT
            a.source AS a, b.source AS b,
            count(*) AS n, sum(a.loss) AS loss_a, sum(b.loss) AS loss_b, sum(a.loss - b.loss) AS gap
        FROM losses AS a
        INNER JOIN losses AS b ON a.question_id = b.question_id AND a.source < b.source
        GROUP BY
            a.source, b.source, greatest(a.period, b.period),
            -- A question that is in no period is a cluster of its own.
            CASE WHEN greatest(a.period, b.period) IS NULL THEN a.question_id END
    ),
    centred AS (
        SELECT *, gap - n * sum(gap) OVER pair / sum(n::float8) OVER pair AS residual
        FROM by_cluster
        WINDOW pair AS (PARTITION BY a, b)
    )
    SELECT
        sources[a], sources[b], sum(n)::bigint,
        sum(loss_a) / sum(n), sum(loss_b) / sum(n), sum(gap) / sum(n),
        sqrt(sum(residual ^ 2) * count(*) / nullif(count(*) - 1, 0)) / sum(n),
        count(*),
        -- Kish's effective number, less one: a few large clusters are few, however many small
        -- ones there are beside them. Equal clusters give the usual clusters - 1.
        div(sum(n) ^ 2, sum(n * n))::bigint - 1
    FROM centred
    GROUP BY a, b;
END
$$;

COMMENT ON FUNCTION skill._paired_differences IS
'For each pair that shares a question, in the order given: the mean difference of their losses, and
its cluster-robust standard error.';

CREATE OR REPLACE FUNCTION skill._paired_tests(sources text[], cluster_by text)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    low float8,
    high float8,
    p_value float8,
    std_error float8,
    clustered_by text,
    clusters bigint,
    df bigint,
    obstacle text
)
LANGUAGE sql STABLE
SET jit = off
AS $$
    WITH pairs AS (
        SELECT
            a.name AS a, b.name AS b, coalesce(d.n, 0) AS n, d.brier_a, d.brier_b, d.difference,
            d.std_error, coalesce(d.clustered_by, skill._clustering(cluster_by)) AS clustered_by,
            coalesce(d.clusters, 0) AS clusters, d.df,
            CASE
                WHEN d.n IS NULL THEN 'they share no scored question' || CASE
                    WHEN (SELECT forecast = 'average' FROM skill.policy) OR (
                        SELECT count(*) > count(DISTINCT newest) FROM skill._versions
                        WHERE forecaster IN (a.name, b.name)
                    ) THEN ' at the same time' ELSE '' END
                WHEN d.n < (SELECT min_questions FROM skill.policy) THEN format(
                    'too few shared questions: %s, and a test needs %s',
                    d.n, (SELECT min_questions FROM skill.policy))
                WHEN d.df < 1 THEN format(
                    'too few independent results: one %s holds all or most shared questions',
                    d.clustered_by)
                WHEN d.std_error < 1e-12 AND abs(d.difference) >= 1e-12 THEN format(
                    'no spread to test: every %s gives the same difference', d.clustered_by)
            END AS obstacle
        FROM unnest(sources) WITH ORDINALITY AS a (name, place)
        INNER JOIN unnest(sources) WITH ORDINALITY AS b (name, place) ON a.place < b.place
        -- Every difference has its pair, but only FULL rules out a quadratic nested loop.
        FULL JOIN skill._paired_differences(sources, cluster_by) AS d
            ON d.a = a.name AND d.b = b.name
    ),
    tested AS MATERIALIZED (
        SELECT
            *,
            CASE WHEN obstacle IS NULL THEN
                std_error * skill._t_critical((SELECT confidence FROM skill.policy), df)
            END AS margin,
            CASE
                WHEN obstacle IS NOT NULL THEN NULL
                WHEN std_error < 1e-12 THEN 1
                ELSE skill._t_tail(difference / std_error, df)
            END AS p_value
        FROM pairs
    )
    SELECT
        a, b, n, brier_a, brier_b, difference, difference - margin, difference + margin, p_value,
        std_error, clustered_by, clusters, df, obstacle
    FROM tested
$$;

COMMENT ON FUNCTION skill._paired_tests IS
'For every pair, in the order given: a t-test of their difference, or the obstacle to one.';

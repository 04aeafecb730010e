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
    SELECT
        a.name, b.name, coalesce(d.n, 0), d.brier_a, d.brier_b, d.difference,
        d.difference - margin, d.difference + margin, p_value, d.std_error,
        coalesce(d.clustered_by, skill._clustering(cluster_by)), coalesce(d.clusters, 0), d.df,
        obstacle || CASE WHEN d.n IS NULL AND (
            (SELECT forecast = 'average' FROM skill.policy) OR (
                SELECT count(*) > count(DISTINCT newest) FROM skill._versions
                WHERE forecaster IN (a.name, b.name))
        ) THEN ' at the same time' ELSE '' END
    FROM unnest(sources) WITH ORDINALITY AS a (name, place)
    INNER JOIN unnest(sources) WITH ORDINALITY AS b (name, place) ON a.place < b.place
    -- Every difference has its pair, but only FULL rules out a quadratic nested loop.
    FULL JOIN skill._paired_differences(sources, cluster_by) AS d
        ON coalesce(d.a, '') = coalesce(a.name, '') AND coalesce(d.b, '') = coalesce(b.name, ''),
        skill._t_test(d.n, d.difference, d.std_error, d.df, 'question', d.clustered_by)
$$;

COMMENT ON FUNCTION skill._paired_tests IS
'For every pair, in the order given: a t-test of their difference, or the obstacle to one.';

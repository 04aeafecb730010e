CREATE OR REPLACE FUNCTION skill.compare(a text, b text, cluster_by text DEFAULT NULL)
RETURNS TABLE (
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    low float8,
    high float8,
    p_value float8,
    verdict text,
    std_error float8,
    clustered_by text,
    clusters bigint,
    df bigint,
    settled text,
    questions_to_go bigint
)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    PERFORM skill._clustering(cluster_by), skill._require_source(a), skill._require_source(b);
    IF a = b THEN
        RAISE 'a comparison needs two sources, not "%" twice', a
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    SELECT
        t.n, t.brier_a, t.brier_b, t.difference, t.low, t.high, t.p_value,
        coalesce(t.obstacle, skill._pair_verdict(t.a, t.b, t.difference, t.p_value)),
        t.std_error, t.clustered_by, t.clusters, t.df,
        CASE WHEN to_go = 0 THEN CASE WHEN t.difference < 0 THEN t.a ELSE t.b END END, to_go
    FROM
        skill._paired_tests(ARRAY[a, b], cluster_by) AS t,
        skill._questions_to_go(
            t.n, CASE WHEN t.p_value < 1 THEN t.difference / t.std_error END, t.df,
            (SELECT confidence FROM skill.policy)) AS to_go;
END
$$;

COMMENT ON FUNCTION skill.compare IS
'Two sources on the questions that both answered. difference is brier_a - brier_b: below 0, a did
better. The interval and two-sided p_value allow for questions of one event or one day; cluster_by
takes event, week, month, quarter, year or question instead. If they are NULL, see verdict. They are
for one look. settled names the better source by a test that may be repeated every night, and
questions_to_go is how many more that would take at today''s gap.';

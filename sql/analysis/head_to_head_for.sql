CREATE OR REPLACE FUNCTION skill.head_to_head_for(
    forecasters text[] DEFAULT NULL, cluster_by text DEFAULT NULL
)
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
    p_holm float8,
    verdict text,
    clustered_by text
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
DECLARE
    fewest constant integer := (SELECT min_questions FROM skill.policy);
    sources text[];
BEGIN
    PERFORM skill._clustering(cluster_by);

    -- Counting takes a fraction of the time of ranking. A record of one result has no rank.
    PERFORM skill._require_few_pairs(array_agg(questions)) FROM (
        SELECT count(*) FROM skill._answers(sources => forecasters) WHERE loss IS NOT NULL
        GROUP BY forecaster COLLATE "C"
        HAVING forecasters IS NOT NULL OR count(*) >= fewest AND min(result) <> max(result)
    ) AS records (questions);

    sources := ARRAY(
        SELECT name
        FROM skill._board_apart(NULL) AS l (name)
        FULL JOIN (SELECT DISTINCT unnest(forecasters), TRUE) AS chosen (name, is_chosen)
            USING (name)
        WHERE CASE WHEN is_chosen THEN skill._require_source(name)
            ELSE forecasters IS NULL AND l.skill IS NOT NULL AND l.n >= fewest END
        ORDER BY skill._rank_key(l.skill) DESC NULLS LAST, l.n IS NULL, name COLLATE "C");
    PERFORM skill._require_few_pairs(array_fill(0::bigint, ARRAY[cardinality(sources)]));

    RETURN QUERY
    WITH scaled AS (
        -- Holm: of m p-values the smallest counts m times, the next m - 1 times, and so on.
        SELECT t.*, t.p_value * row_number() OVER (ORDER BY t.p_value DESC NULLS LAST) AS scaled
        FROM skill._paired_tests(sources, cluster_by) AS t
    ),
    corrected AS (
        SELECT s.*, CASE WHEN s.obstacle IS NULL
            THEN least(max(s.scaled) OVER (ORDER BY s.p_value), 1) END AS holm
        FROM scaled AS s
    )
    SELECT
        c.a, c.b, c.n, c.brier_a, c.brier_b, c.difference, c.low, c.high, c.p_value, c.holm,
        coalesce(c.obstacle, skill._pair_verdict(c.a, c.b, c.difference, c.holm)), c.clustered_by
    FROM corrected AS c
    ORDER BY array_position(sources, c.a), array_position(sources, c.b);
END
$$;

COMMENT ON FUNCTION skill.head_to_head_for IS
'skill.head_to_head among these sources, ranked or not, with cluster_by as in skill.compare.';

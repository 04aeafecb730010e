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
AS $$
DECLARE
    most_sources constant integer := 100;
    most_differences constant bigint := 20000000;
    sources text[];
    differences numeric;
BEGIN
    PERFORM skill._clustering(cluster_by);

    -- A source shares at most its own questions with each one that has more.
    SELECT
        array_agg(forecaster ORDER BY skill._rank_key(score) DESC NULLS LAST, forecaster COLLATE "C"),
        sum(questions * longer)
    INTO sources, differences
    FROM (
        SELECT
            l.skill AS score, l.forecaster, l.n AS questions,
            row_number() OVER (ORDER BY l.n DESC) - 1 AS longer
        FROM skill._board_apart(NULL) AS l
        WHERE l.forecaster = ANY (forecasters) OR forecasters IS NULL AND l.skill IS NOT NULL
            AND l.n >= (SELECT p.min_questions FROM skill.policy AS p)
    ) AS chosen;

    IF forecasters IS NOT NULL THEN
        -- The rest have no scored question yet, or do not exist.
        sources := sources || ARRAY(
            SELECT name
            FROM (SELECT unnest(forecasters) EXCEPT SELECT unnest(sources)) AS rest (name)
            WHERE skill._require_source(name)
            ORDER BY name COLLATE "C");
    END IF;

    IF cardinality(sources) > most_sources OR differences > most_differences THEN
        RAISE 'too many pairs to compare: % sources, with up to % shared questions over all pairs',
            cardinality(sources), coalesce(differences, 0)
        USING ERRCODE = 'program_limit_exceeded', HINT = format(
            'The limits are %s and %s. Choose sources: skill.head_to_head_for(ARRAY[...])',
            most_sources, most_differences);
    END IF;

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

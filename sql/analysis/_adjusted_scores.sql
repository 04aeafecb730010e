CREATE OR REPLACE FUNCTION skill._adjusted_scores(since timestamptz, until timestamptz, topic text)
RETURNS TABLE (
    forecaster text,
    n bigint,
    shared bigint,
    brier float8,
    adjusted_brier float8,
    peer_score float8,
    linked_to integer,
    time_covered float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
BEGIN
    -- A reference matters only where there are gaps for it to fill.
    IF policy.forecast <> 'average' THEN
        policy.reference := 'own';
    END IF;

    RETURN QUERY
    WITH losses AS MATERIALIZED (
        SELECT
            forecaster, (dense_rank() OVER (ORDER BY forecaster))::integer AS source,
            question_id COLLATE "C" AS question_id, ranked_loss AS loss, 1 - time_covered AS gap
        FROM skill._scored(policy, since, until, _adjusted_scores.topic)
    ),
    questions AS MATERIALIZED (
        SELECT array_agg(source) AS members, array_agg(loss) AS losses, avg(loss) AS mean_loss
        FROM (SELECT * FROM losses WHERE question_id IS NOT NULL ORDER BY question_id, source) AS l
        GROUP BY question_id
        UNION ALL
        SELECT ARRAY[source], ARRAY[loss], loss FROM losses WHERE question_id IS NULL
    ),
    sources AS (
        SELECT
            source,
            count(*) AS n,
            count(*) FILTER (WHERE peers > 0) AS shared,
            avg(loss) AS brier,
            sum(loss - mean_loss) AS excess,
            avg((mean_loss - loss) * (peers + 1) / nullif(peers, 0)) AS peer_score
        FROM (
            SELECT
                unnest(members) AS source, unnest(losses) AS loss,
                mean_loss, cardinality(members) - 1 AS peers
            FROM questions
        ) AS answers
        GROUP BY source
    ),
    -- A panel is a set of sources. To the solver, all questions that one panel answered are one.
    panels AS MATERIALIZED (
        SELECT members, count(*)::float8 AS questions, sum(mean_loss) AS loss
        FROM questions
        GROUP BY members
    ),
    -- A panel of k equals all its pairs at 2 / k of the weight. Where sources come and go, the
    -- solver needs many steps, but the same pairs recur and make each step short.
    pairs AS MATERIALIZED (
        SELECT ARRAY[a, b] AS members, sum(weight) AS questions
        FROM (
            SELECT a, unnest(members[place + 1:]) AS b, weight
            FROM (
                SELECT
                    unnest(members) AS a, generate_series(1, cardinality(members)) AS place,
                    members, 2 * questions / cardinality(members) AS weight
                FROM panels
                WHERE cardinality(members) <= 30
            ) AS firsts
        ) AS paired
        GROUP BY a, b
        UNION ALL
        SELECT members, questions FROM panels WHERE cardinality(members) > 30
    ),
    form AS MATERIALIZED (
        SELECT (SELECT sum(cardinality(members)) FROM pairs)
            < (SELECT sum(cardinality(members)) FROM panels) AS as_pairs
    ),
    links AS MATERIALIZED (
        SELECT (row_number() OVER ())::integer AS panel, *
        FROM (
            SELECT members, questions FROM pairs WHERE (SELECT as_pairs FROM form)
            UNION ALL
            SELECT members, questions FROM panels WHERE (SELECT as_pairs IS NOT TRUE FROM form)
        ) AS shorter
    ),
    seats AS (
        SELECT array_agg(member) AS member, array_agg(panel) AS panel
        FROM (SELECT unnest(members) AS member, panel FROM links) AS seated
    ),
    fit AS MATERIALIZED (
        SELECT linked, skill._source_effects(
            ARRAY(SELECT excess FROM sources ORDER BY source), linked, member, panel,
            ARRAY(SELECT cardinality(members) FROM links ORDER BY links.panel),
            ARRAY(SELECT questions FROM links ORDER BY links.panel)) AS effect
        FROM seats, skill._linked_groups((SELECT max(source) FROM sources), member, panel) AS linked
    ),
    -- An effect plus its group's mean question effect is the Brier expected on all the group's
    -- questions. So always saying 0.5 scores 0.25 only for a source that answered them all.
    difficulty AS (
        SELECT
            linked[members[1]] AS linked_to,
            sum(loss - questions * (SELECT avg(effect[m]) FROM unnest(members) AS m))
                / sum(questions) AS mean_effect
        FROM panels, fit
        GROUP BY 1
    )
    SELECT
        forecaster, n, shared, brier, effect[source] + mean_effect, peer_score, linked_to, 1 - gap
    FROM sources
    INNER JOIN (
        SELECT source, forecaster, avg(gap) AS gap FROM losses GROUP BY source, forecaster
    ) AS names USING (source)
    CROSS JOIN fit
    INNER JOIN difficulty ON linked_to = linked[source];
END
$$;

COMMENT ON FUNCTION skill._adjusted_scores IS
'Fits loss = source effect + question effect to the scored rows of a slice, whoever gave them.';

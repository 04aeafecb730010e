CREATE OR REPLACE FUNCTION skill._adjusted_scores(records skill._source_answers[])
RETURNS TABLE (
    forecaster text,
    shared bigint,
    fitted_brier float8,
    peer_score float8,
    linked_to integer
)
LANGUAGE plpgsql STABLE STRICT
-- The planner cannot estimate the joins, and would loop over them.
SET enable_nestloop = off
-- Hashing keeps each question's members in the order of the records, so that panels recur.
SET enable_sort = off
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
DECLARE
    -- The solver's tolerances are for weights of about 1.
    usual constant float8 := (SELECT avg(weights[1]) FROM unnest(records));
BEGIN
    RETURN QUERY
    WITH answers AS NOT MATERIALIZED (
        SELECT
            ordinality::integer AS source, unnest(questions) AS question,
            unnest(covered) / usual AS covered, unnest(losses) AS loss,
            unnest(weights) / usual AS weight, array_position(questions, NULL) > 0 AS has_unnamed
        FROM unnest(records) WITH ORDINALITY
    ),
    questions AS MATERIALIZED (
        SELECT
            array_agg(source) AS members, array_agg(loss) AS losses, array_agg(covered) AS covered,
            sum(covered * loss) / sum(covered) AS mean_loss, min(weight) AS weight
        FROM answers WHERE question IS NOT NULL GROUP BY question
        UNION ALL
        -- The test of has_unnamed spares unnesting a record whose questions all have ids.
        SELECT ARRAY[source], ARRAY[loss], ARRAY[covered], loss, weight FROM answers
        WHERE has_unnamed AND question IS NULL
    ),
    -- In time that a source did not cover, it is taken to lose the mean of its question.
    sources AS (
        SELECT
            source,
            count(*) FILTER (WHERE peers > 0) AS shared,
            sum(excess) AS excess,
            sum(-excess * (peers + 1) / nullif(peers, 0)) / sum(weight) FILTER (WHERE peers > 0)
                AS peer_score
        FROM (
            SELECT
                unnest(members) AS source, unnest(covered) * (unnest(losses) - mean_loss) AS excess,
                cardinality(members) - 1 AS peers, weight
            FROM questions
        ) AS each
        GROUP BY source
    ),
    -- A panel is a set of sources. To the solver, all questions that one panel answered are one.
    panels AS MATERIALIZED (
        SELECT members, sum(weight) AS questions, sum(weight * mean_loss) AS loss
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
    -- The solver's last digits must not part equals.
    SELECT
        forecaster, shared, round((effect + mean_effect)::numeric, 10)::float8, peer_score,
        linked_to
    FROM sources
    INNER JOIN unnest(records) WITH ORDINALITY ON source = ordinality
    INNER JOIN (
        SELECT generate_subscripts(effect, 1), unnest(effect), unnest(linked) FROM fit
    ) AS fitted (source, effect, linked_to) USING (source)
    INNER JOIN difficulty USING (linked_to);
END
$$;

COMMENT ON FUNCTION skill._adjusted_scores IS
'Fits loss = source effect + question effect to all those records.';

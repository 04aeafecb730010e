CREATE OR REPLACE VIEW skill._unshared_questions AS
WITH answered AS NOT MATERIALIZED (
    SELECT
        forecaster COLLATE "C" AS forecaster,
        question_id
    FROM skill._resolved
    WHERE num_nulls(fault) <> 0 AND question_id IS NOT NULL
),

-- It is enough to link each of a question's sources to the first of them.
firsts AS (
    SELECT
        question_id,
        min(forecaster) AS partner
    FROM answered
    GROUP BY question_id
),

links AS MATERIALIZED (
    SELECT
        answered.forecaster,
        firsts.partner
    FROM answered
    INNER JOIN firsts ON answered.question_id = firsts.question_id
    GROUP BY answered.forecaster, firsts.partner
),

sources AS MATERIALIZED (
    SELECT
        forecaster,
        (row_number() OVER (ORDER BY forecaster))::integer AS source
    FROM links
    GROUP BY forecaster
),

seats AS (
    SELECT
        unnest(ARRAY[a.source, b.source]) AS member,
        (row_number() OVER ())::integer AS panel
    FROM links
    INNER JOIN sources AS a ON links.forecaster = a.forecaster
    INNER JOIN sources AS b ON links.partner = b.forecaster
),

linked AS MATERIALIZED (
    SELECT skill._linked_groups(max(member), array_agg(member), array_agg(panel)) AS group_of
    FROM seats
),

ranked AS (
    SELECT
        array_agg(skill._visible(sources.forecaster) ORDER BY sources.forecaster) AS members,
        count(*) OVER () AS groups
    FROM sources, linked
    WHERE (SELECT 1 < any(l.group_of) FROM linked AS l)
        AND sources.forecaster = any((SELECT skill._ranked_sources())::text[])
    GROUP BY linked.group_of[sources.source]
)

SELECT
    1 AS amount,
    format('(%s)', skill._first_five(members)) AS finding
FROM ranked
WHERE groups > 1;

COMMENT ON VIEW skill._unshared_questions IS
'The groups of ranked sources that no chain of scored questions links, if there are several.';

CREATE OR REPLACE FUNCTION skill._answered(policy skill.policy, records skill._source_answers[])
RETURNS TABLE (forecaster text, answered float8)
LANGUAGE plpgsql STABLE STRICT
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    asked constant integer[] := ARRAY(
        SELECT DISTINCT number FROM (SELECT unnest(questions) FROM unnest(records)) AS each (number)
        WHERE number IS NOT NULL);
BEGIN
    -- Where nobody skipped a question, the questions' times need not be read.
    IF (SELECT min(cardinality(array_remove(questions, NULL))) FROM unnest(records))
        = cardinality(asked)
    THEN
        RETURN QUERY SELECT forecaster, 1::float8 FROM unnest(records) WHERE asked <> '{}';
        RETURN;
    END IF;

    RETURN QUERY
    WITH answers AS NOT MATERIALIZED (
        SELECT ordinality AS source, unnest(questions) AS number
        FROM unnest(records) WITH ORDINALITY
    ),
    questions AS MATERIALIZED (
        SELECT number, coalesce(opens, 'infinity') AS opens, ends FROM skill._questions(policy)
        WHERE number IN (SELECT unnest(asked))
    ),
    starts AS MATERIALIZED (
        SELECT source, count(*) AS n, min(opens) AS first_opening
        FROM answers INNER JOIN questions USING (number) GROUP BY source
    ),
    -- From the latest time back, so that each source's step has the questions after it counted.
    since AS (
        SELECT source, count(*) FILTER (WHERE source IS NULL) OVER (
            PARTITION BY is_opening ORDER BY at DESC) AS questions
        FROM (
            SELECT NULL::bigint, TRUE, opens FROM questions
            UNION ALL
            SELECT source, TRUE, nullif(first_opening, 'infinity') FROM starts
            UNION ALL
            SELECT NULL, FALSE, ends FROM questions
            UNION ALL
            SELECT ordinality, FALSE, date_part('epoch', first_at)
            FROM unnest(records) WITH ORDINALITY
        ) AS steps (source, is_opening, at)
        WHERE at IS NOT NULL
    )
    SELECT forecaster, n::float8 / coalesce(questions_since, cardinality(asked))
    FROM unnest(records) WITH ORDINALITY
    INNER JOIN starts ON source = ordinality
    LEFT JOIN (SELECT source, min(questions) AS questions_since FROM since GROUP BY source) AS s
        USING (source);
END
$$;

COMMENT ON FUNCTION skill._answered IS
'The share of the questions in those records that each source answered since it began. The count
leaves out the questions that opened before any of the source''s own or, if they are more, the
questions that ended before its first forecast. A row that names no question is in neither count.';

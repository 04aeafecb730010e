CREATE OR REPLACE FUNCTION skill._current_facts()
RETURNS SETOF skill._fact_store
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET enable_sort = off
SET work_mem = '64MB'
AS $$
DECLARE
    remembered constant text := nullif(current_setting('skill.changed_facts', TRUE), '');
BEGIN
    -- The setting lists the facts in which the store and this snapshot differ: those that are
    -- stored are out of date, and the others are new. A check lists none once it has stored.
    IF remembered IS NOT NULL THEN
        RETURN QUERY
        WITH changed AS MATERIALIZED (SELECT * FROM unnest(remembered::skill._fact_store[]))
        SELECT * FROM skill._stored_facts AS s
        WHERE NOT EXISTS (SELECT FROM changed WHERE fingerprint = s.fingerprint)
        UNION ALL
        SELECT * FROM changed
        WHERE NOT EXISTS (SELECT FROM skill._stored_facts WHERE fingerprint = changed.fingerprint);
        RETURN;
    END IF;
    RETURN QUERY
    WITH rows AS MATERIALIZED (TABLE skill._fingerprints),
    office AS (
        SELECT
            ARRAY(SELECT forecaster FROM skill._sources WHERE kind = 'reference' ORDER BY 1)
                AS onlookers,
            CASE WHEN bool_or(has_percent) THEN skill._mostly_percent() ELSE '{}' END AS in_percent
        FROM rows
        HAVING skill._require_at_most(
                count(*), 10000000, 'questions', 'Bind question, or a view of fewer rows.')
            AND skill._require_at_most(
                max(host_rows), 5000000, 'rows on one question',
                'See that question is bound to the right column.')
    ),
    questions AS MATERIALIZED (
        SELECT question, has_id, hashtextextended(concat(of_rows, has_id, question), (
            SELECT hashtextextended(row(
                office, (TABLE skill._cutoffs_by_source), skill._bound('other'), skill._zone(),
                (SELECT max(version_num) FROM skill.alembic_version)
            )::text, 0) FROM office
        )) AS fingerprint
        FROM rows
    ),
    changed AS MATERIALIZED (
        SELECT * FROM questions AS q
        WHERE NOT EXISTS (SELECT FROM skill._stored_facts AS s WHERE s.fingerprint = q.fingerprint)
    )
    SELECT * FROM skill._stored_facts WHERE fingerprint IN (SELECT fingerprint FROM questions)
    UNION ALL
    -- A question has no facts if all of its rows have another status.
    SELECT
        changed.fingerprint, question, CASE WHEN has_id THEN question END, topic, event, is_choice,
        is_resolved, reason, outcome, opened_at, first_at, closes_at, resolved_at, options, winner,
        is_catch_all, ruled_out, is_asked_again, weight,
        (SELECT in_percent <> '{}' FROM office), NULL
    FROM changed LEFT JOIN skill._facts_of(
        (SELECT array_agg(question) FROM changed),
        (SELECT onlookers || in_percent FROM office)
    ) USING (question);
END
$$;

COMMENT ON FUNCTION skill._current_facts IS
'The facts of every question: the stored ones where its fingerprint still matches, else new ones.
The fingerprint covers its rows, what is known of sources, and the revision that worked them out.';

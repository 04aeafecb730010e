CREATE OR REPLACE FUNCTION skill._seen_anew(facts skill._fact_store[])
RETURNS SETOF skill._seen_resolved
LANGUAGE plpgsql STABLE STRICT ROWS 10
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET enable_sort = on -- Otherwise the planner may walk the whole host by an index.
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    wanted constant text[] := ARRAY(SELECT question_id FROM unnest(facts));
    bound constant integer := (TABLE skill._binding_hash);
BEGIN
    RETURN QUERY
    WITH questions AS (SELECT fingerprint, question_id, resolved_at, closes_at FROM unnest(facts)),
    -- A mark leaves out the name, so that attributing or renaming a row leaves it as it was.
    rows AS MATERIALIZED (
        SELECT
            fingerprint, forecaster, hashtext(coalesce(forecaster, '')) AS signer,
            hash_record(row(
                CASE WHEN probability BETWEEN 0 AND 1 THEN round(probability * 1e6) END,
                CASE WHEN withdrawn_at < least(q.resolved_at, q.closes_at, 'infinity')
                    THEN withdrawn_at END,
                option, forecast_at
            )) AS mark,
            is_sound AND skill._late_reason(forecast_at, q.resolved_at, q.closes_at) IS NULL
                AS can_count
        FROM skill._rows INNER JOIN questions AS q USING (question_id)
        WHERE question_id = ANY (wanted)
    ),
    earlier AS MATERIALIZED (
        SELECT q.fingerprint, signers, marks, late, found_at, binding = bound AS is_comparable
        FROM skill._seen INNER JOIN questions AS q USING (question_id)
    ),
    -- Each row steps its mark up by one, and each earlier row steps it down. A mark that one source
    -- gains and another loses has only changed its name.
    changes AS (
        SELECT
            fingerprint, signer, mark, bool_or(can_count) AS can_count,
            bool_and(step > 0) AND sum(sum(step)) OVER (PARTITION BY fingerprint, mark) > 0
                AS is_new
        FROM (
            SELECT fingerprint, signer, mark, can_count, 1 AS step FROM rows
            WHERE fingerprint IN (SELECT fingerprint FROM earlier WHERE is_comparable)
            UNION ALL
            SELECT fingerprint, unnest(signers), unnest(marks), NULL, -1 FROM earlier
        ) AS either
        GROUP BY fingerprint, signer, mark HAVING sum(step) <> 0
    ),
    found AS (
        SELECT fingerprint, signer, now() AS found_at FROM changes WHERE is_new AND can_count
        UNION ALL
        SELECT fingerprint, hashtext(unnest(late)), unnest(found_at) FROM earlier
    ),
    -- A source stays late for as long as it has a row there that can count.
    late AS (
        SELECT fingerprint, array_agg(forecaster) AS late, array_agg(found_at) AS found_at
        FROM (
            SELECT fingerprint, forecaster, max(found_at) AS found_at
            FROM (SELECT DISTINCT * FROM found) AS f INNER JOIN rows USING (fingerprint, signer)
            WHERE can_count GROUP BY 1, 2
        ) AS answers
        GROUP BY fingerprint
    )
    SELECT
        fingerprint, bound, question_id, resolved_at, coalesce(signers, '{}'),
        coalesce(marks, '{}'), late, found_at
    FROM (
        SELECT fingerprint, array_agg(signer) AS signers, array_agg(mark) AS marks
        FROM rows AS r
        -- A late row that cannot count yet, such as a draft, must still be new once it can.
        WHERE NOT EXISTS (
            SELECT FROM changes AS c
            WHERE (c.fingerprint, c.signer, c.mark) = (r.fingerprint, r.signer, r.mark)
                AND is_new AND NOT c.can_count)
        GROUP BY fingerprint
    ) AS marked
    RIGHT JOIN questions USING (fingerprint)
    LEFT JOIN late USING (fingerprint);
END
$$;

COMMENT ON FUNCTION skill._seen_anew IS
'What is on record now of those questions, and who has gained or changed an answer since each was
last seen resolved. Rows that another binding read cannot be compared.';

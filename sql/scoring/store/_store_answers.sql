CREATE OR REPLACE FUNCTION skill._store_answers()
RETURNS void
LANGUAGE plpgsql
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    kept_facts bigint[];
    kept_answers bigint[];
BEGIN
    -- In one statement, the answers are of the very rows that gave their fingerprints.
    WITH questions AS MATERIALIZED (SELECT q FROM skill._questions() AS q),
    changed AS MATERIALIZED (
        SELECT (q).facts.* FROM questions
        WHERE NOT EXISTS (SELECT FROM skill._stored_facts WHERE fingerprint = (q).facts.fingerprint)
    ),
    new_facts AS (
        INSERT INTO skill._fact_store
        SELECT
            fingerprint, question, question_id, topic, event, is_choice, is_resolved, reason,
            outcome, opened_at, first_at, closes_at, resolved_at, options, winner, is_catch_all,
            ruled_out, is_asked_again, weight, has_percent_sources,
            question IN (SELECT question_id FROM skill._repeated_instants(
                (SELECT array_agg(question_id) FROM changed)))
        FROM changed
    ),
    new_answers AS (
        INSERT INTO skill._answer_store
        SELECT answer.* FROM (SELECT array_agg(q) FROM questions GROUP BY (q).batch) AS b (batch),
            skill._score(skill._unstored(batch)) AS answer
    ),
    newly_seen AS (
        INSERT INTO skill._seen_resolved
        SELECT seen.*
        FROM (SELECT array_agg((q).facts) FROM questions GROUP BY (q).batch) AS b (batch),
            skill._seen_anew(skill._unseen(batch)) AS seen
    )
    SELECT array_agg((q).facts.fingerprint), array_agg((q).fingerprint)
    INTO kept_facts, kept_answers FROM questions;

    PERFORM skill._forget_all_but(kept_facts, kept_answers);
EXCEPTION WHEN unique_violation THEN
    RAISE 'another refresh has stored answers since this transaction began'
    USING ERRCODE = 'serialization_failure', HINT = 'Run the transaction again.';
END
$$;

COMMENT ON FUNCTION skill._store_answers IS
'Brings the stored facts and answers up to date, and the record of what was seen resolved. Its
caller holds skill._lock.';

REVOKE ALL ON FUNCTION skill._store_answers FROM public;

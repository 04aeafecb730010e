CREATE OR REPLACE VIEW skill._fingerprints AS
SELECT
    question,
    bool_or(question_id IS NOT NULL) AS has_id,
    -- The outer hash mixes the record's, which is linear in its columns: without it, two sources
    -- could swap their probabilities unseen.
    sum(hashfloat8extended(1, hash_record_extended(row(
        row_serial, row_label, forecaster, probability, outcome, is_resolved, is_open, is_void,
        topic, event, option, forecast_at, resolved_at, opened_at, closes_at, withdrawn_at,
        question_weight, row_serial < 0 -- The hash of a numeric has no sign.
    ), 2))) AS of_rows,
    count(*) AS host_rows,
    bool_or(skill._is_percent(probability)) AS has_percent
FROM skill._rows
GROUP BY question;

COMMENT ON VIEW skill._fingerprints IS
'For each question, a number that changes with any of its rows. This is the one pass over the host
that every live reading makes.';

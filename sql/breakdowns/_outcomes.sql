CREATE OR REPLACE VIEW skill._outcomes AS
SELECT
    f.question_id,
    f.outcome,
    f.winner,
    q.due_at
FROM skill._questions() AS q, LATERAL (SELECT (q.facts).*) AS f
WHERE q.is_due AND f.is_resolved AND f.reason IS NULL;

COMMENT ON VIEW skill._outcomes IS 'What happened, on each question that counts.';

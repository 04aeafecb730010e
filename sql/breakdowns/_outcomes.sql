CREATE OR REPLACE VIEW skill._outcomes AS
SELECT
    (q.facts).question_id,
    (q.facts).outcome,
    (q.facts).winner,
    q.due_at
FROM skill._questions() AS q
WHERE q.is_due AND (q.facts).is_resolved AND (q.facts).reason IS NULL;

COMMENT ON VIEW skill._outcomes IS 'What happened, on each question that counts.';

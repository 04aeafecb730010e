CREATE OR REPLACE VIEW skill._answers AS
SELECT
    question_id,
    min(resolved_at) AS known_at
FROM skill._forecasts()
-- An option that is ruled out, or void, leaves its question open.
WHERE is_resolved AND (NOT is_choice OR outcome)
GROUP BY question_id;

COMMENT ON VIEW skill._answers IS 'Each question that a resolved row answers, and since when.';

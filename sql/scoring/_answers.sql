CREATE OR REPLACE VIEW skill._answers AS
SELECT
    question_id,
    min(resolved_at) AS known_at
FROM skill._forecasts()
WHERE is_resolved
GROUP BY question_id;

COMMENT ON VIEW skill._answers IS 'Each question that has a resolved row, and since when.';

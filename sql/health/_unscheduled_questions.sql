CREATE OR REPLACE VIEW skill._unscheduled_questions AS
SELECT
    1 AS amount,
    question_id AS finding
FROM skill._resolved
WHERE (SELECT p.forecast = 'average' FROM skill.policy AS p) AND question_id IS NOT NULL
GROUP BY question_id
HAVING bool_or(fault IS NULL) AND bool_or(isfinite(closes_at)) IS NOT TRUE;

COMMENT ON VIEW skill._unscheduled_questions IS
'Questions that are averaged over their actual life, for want of a scheduled close.';

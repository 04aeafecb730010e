CREATE OR REPLACE VIEW skill._answer_keys AS
SELECT
    question_id,
    skill._answer_key(forecaster, question_id) AS key
FROM skill._forecasts()
WHERE (is_resolved OR is_open) AND NOT is_choice
    AND forecaster IS NOT NULL AND question_id IS NOT NULL;

COMMENT ON VIEW skill._answer_keys IS 'Of each open or resolved yes/no row that has one.';

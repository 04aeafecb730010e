CREATE OR REPLACE VIEW skill.excluded AS
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    fault AS reason,
    topic,
    coalesce(row_label, row_serial::text) AS row_key,
    NULL::text AS option
FROM skill._resolved
WHERE fault IS NOT NULL AND NOT is_choice
UNION ALL
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    fate AS reason,
    topic,
    coalesce(row_label, row_serial::text) AS row_key,
    option
FROM (
    SELECT
        row_serial,
        row_label,
        forecaster,
        question_id,
        topic,
        probability,
        outcome,
        forecast_at,
        resolved_at,
        fate,
        NULL AS option
    FROM skill._faultless(choices => FALSE)
    UNION ALL
    SELECT c.* FROM skill._choice_fates() AS c
) AS fates
WHERE fate NOT IN ('scored', 'updated');

COMMENT ON VIEW skill.excluded IS
'Every resolved row that is not behind skill.scored, and why. Live.';
COMMENT ON COLUMN skill.excluded.forecaster IS 'The source, if the row names one.';
COMMENT ON COLUMN skill.excluded.question_id IS 'The question.';
COMMENT ON COLUMN skill.excluded.probability IS 'The probability as a fraction, valid or not.';
COMMENT ON COLUMN skill.excluded.outcome IS 'Whether it happened; NULL if neither yes nor no.';
COMMENT ON COLUMN skill.excluded.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.excluded.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.excluded.reason IS
'The first that applies of unattributed, long_name, void, no_probability, bad_probability,
bad_outcome, after_resolution, after_close, before_cutoff and superseded. "average" and "lead" add
no_time, never_open and replaced, and "lead" resolved_before_lead and after_lead. Choice questions
add no_option, no_question, several_winners, no_winner, one_option, repeated_option and bad_sum.';
COMMENT ON COLUMN skill.excluded.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.excluded.row_key IS 'The key of the host row.';
COMMENT ON COLUMN skill.excluded.option IS 'Its option, if it has one.';

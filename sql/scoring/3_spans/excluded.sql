CREATE OR REPLACE VIEW skill.excluded AS
SELECT
    s.forecaster,
    s.question_id,
    CASE WHEN s.named IS NULL THEN s.probability ELSE own.probability END AS probability,
    coalesce(own.outcome, s.own_outcome) AS outcome,
    s.forecast_at,
    s.resolved_at,
    s.fate AS reason,
    s.topic,
    coalesce(own.row_key, s.row_label, s.row_serial::text) AS row_key,
    own.option
FROM skill._spans() AS s
LEFT JOIN
    unnest(s.named[:s.host_rows], s.probabilities[:s.host_rows], s.outcomes, s.row_keys)
        AS own (option, probability, outcome, row_key)
    ON TRUE
WHERE s.fate NOT IN ('scored', 'updated', 'open', 'other_status');

COMMENT ON VIEW skill.excluded IS
'Every row of a resolved question that is not behind skill.scored, and why. Live.';
COMMENT ON COLUMN skill.excluded.forecaster IS 'The source, if the row names one.';
COMMENT ON COLUMN skill.excluded.question_id IS 'The question.';
COMMENT ON COLUMN skill.excluded.probability IS 'The probability as a fraction, valid or not.';
COMMENT ON COLUMN skill.excluded.outcome IS 'Whether it happened; NULL if neither yes nor no.';
COMMENT ON COLUMN skill.excluded.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.excluded.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.excluded.reason IS 'The column of skill.coverage that counts it.';
COMMENT ON COLUMN skill.excluded.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.excluded.row_key IS 'The key of the host row.';
COMMENT ON COLUMN skill.excluded.option IS 'Its option, if it has one.';

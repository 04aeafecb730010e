CREATE OR REPLACE VIEW skill.scored AS
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    loss,
    topic,
    coalesce(row_label, row_serial::text) AS row_key
FROM skill._scored();

COMMENT ON VIEW skill.scored IS 'The one forecast that counts for each source and question. Live.';
COMMENT ON COLUMN skill.scored.forecaster IS 'The source.';
COMMENT ON COLUMN skill.scored.question_id IS 'The question; NULL makes the row its own question.';
COMMENT ON COLUMN skill.scored.probability IS 'The probability given to YES.';
COMMENT ON COLUMN skill.scored.outcome IS 'Whether it happened.';
COMMENT ON COLUMN skill.scored.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.scored.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.scored.loss IS '(probability - outcome)^2.';
COMMENT ON COLUMN skill.scored.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.scored.row_key IS 'The key of the host row.';

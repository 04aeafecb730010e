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
    coalesce(row_label, row_serial::text) AS row_key,
    time_covered,
    host_rows::bigint AS updates,
    winner AS option,
    cardinality(options) AS options,
    due_at,
    time_silent,
    weight AS question_weight
FROM skill._answers()
WHERE loss IS NOT NULL;

COMMENT ON VIEW skill.scored IS
'What counts for each source and question: one forecast or, under "average", their mean. Live.';
COMMENT ON COLUMN skill.scored.forecaster IS 'The source.';
COMMENT ON COLUMN skill.scored.question_id IS 'The question; NULL makes the row its own question.';
COMMENT ON COLUMN skill.scored.probability IS
'The probability given to YES, or to the option that happened, weighted by time.';
COMMENT ON COLUMN skill.scored.outcome IS 'Whether it happened; NULL for a choice question.';
COMMENT ON COLUMN skill.scored.forecast_at IS 'When the first forecast behind it was made.';
COMMENT ON COLUMN skill.scored.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.scored.loss IS
'(probability - outcome)^2, or half the sum of that over the options, weighted by time.';
COMMENT ON COLUMN skill.scored.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.scored.row_key IS 'The key of the last host row behind it.';
COMMENT ON COLUMN skill.scored.time_covered IS
'The share of the question''s life for which a forecast stood, its tail included.';
COMMENT ON COLUMN skill.scored.updates IS
'The host rows behind it; for a yes/no question, 1 unless under "average".';
COMMENT ON COLUMN skill.scored.option IS 'The option that happened; NULL for a yes/no question.';
COMMENT ON COLUMN skill.scored.options IS 'How many options a choice question has.';
COMMENT ON COLUMN skill.scored.due_at IS
'When it began to count: the later of its resolution and its scheduled close.';
COMMENT ON COLUMN skill.scored.time_silent IS
'The share of that life in which the question was open, and the source had no forecast standing.';
COMMENT ON COLUMN skill.scored.question_weight IS 'What the question weighs in every score.';

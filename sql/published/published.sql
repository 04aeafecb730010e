CREATE OR REPLACE VIEW skill.published AS
SELECT
    question_id,
    probability,
    members,
    published_at
FROM skill._published
ORDER BY id;

COMMENT ON VIEW skill.published IS 'Every figure that skill.publish has recorded, oldest first.';
COMMENT ON COLUMN skill.published.question_id IS 'The question, which was open then.';
COMMENT ON COLUMN skill.published.probability IS 'From skill.ensemble_forecast.probability.';
COMMENT ON COLUMN skill.published.members IS 'How many members had answered.';
COMMENT ON COLUMN skill.published.published_at IS 'By the server''s clock.';

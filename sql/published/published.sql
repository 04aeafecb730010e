CREATE OR REPLACE VIEW skill.published AS
SELECT
    p.question_id,
    coalesce(p.probability, o.value::float8) AS probability,
    p.members,
    p.published_at,
    o.key AS option
FROM skill._published AS p
LEFT JOIN jsonb_each_text(p.by_option) AS o ON TRUE
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
ORDER BY p.id, o.key COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.published IS 'Every figure that skill.publish has recorded, oldest first.';
COMMENT ON COLUMN skill.published.question_id IS 'The question, which was open then.';
COMMENT ON COLUMN skill.published.probability IS
'From skill.ensemble_forecast or skill.choice_ensemble_forecast. NULL withdraws the figure.';
COMMENT ON COLUMN skill.published.members IS 'How many members had answered.';
COMMENT ON COLUMN skill.published.published_at IS 'By the server''s clock.';
COMMENT ON COLUMN skill.published.option IS
'NULL for a yes/no question. A choice question''s options are all recorded together.';

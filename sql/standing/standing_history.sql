CREATE OR REPLACE VIEW skill.standing_history AS
SELECT
    id,
    forecaster,
    nullif(series, '') AS series,
    action,
    from_standing,
    to_standing,
    final,
    reason,
    changed_by,
    changed_at,
    check_id
FROM skill._history
WHERE (SELECT skill._require_all_rows(current_user))
ORDER BY id;

COMMENT ON VIEW skill.standing_history IS 'Every change of standing, and every override.';
COMMENT ON COLUMN skill.standing_history.id IS 'Grows with each entry.';
COMMENT ON COLUMN skill.standing_history.forecaster IS 'The source.';
COMMENT ON COLUMN skill.standing_history.series IS 'The series; NULL for questions.';
COMMENT ON COLUMN skill.standing_history.action IS
'check, register, retire, reinstate, pin or unpin.';
COMMENT ON COLUMN skill.standing_history.from_standing IS 'The standing before; NULL at first.';
COMMENT ON COLUMN skill.standing_history.to_standing IS 'The standing after.';
COMMENT ON COLUMN skill.standing_history.final IS 'Whether that is a final retirement.';
COMMENT ON COLUMN skill.standing_history.reason IS 'The verdict, or the operator''s reason.';
COMMENT ON COLUMN skill.standing_history.changed_by IS 'The database user who was logged in.';
COMMENT ON COLUMN skill.standing_history.changed_at IS 'When.';
COMMENT ON COLUMN skill.standing_history.check_id IS 'The row of skill.check_run, for a check.';

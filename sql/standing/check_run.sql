CREATE OR REPLACE VIEW skill.check_run AS
SELECT
    id,
    checked_at,
    checked_by,
    policy,
    unattributed,
    warnings,
    warned_of
FROM skill._check_run
WHERE (SELECT skill._require_all_rows(current_user));

COMMENT ON VIEW skill.check_run IS 'Every check that was written, with the policy that it used.';
COMMENT ON COLUMN skill.check_run.id IS 'Grows with each check.';
COMMENT ON COLUMN skill.check_run.checked_at IS 'When it began.';
COMMENT ON COLUMN skill.check_run.checked_by IS 'The database user who was logged in.';
COMMENT ON COLUMN skill.check_run.policy IS 'skill.policy at the time.';
COMMENT ON COLUMN skill.check_run.unattributed IS 'Host rows without a forecaster at the time.';
COMMENT ON COLUMN skill.check_run.warnings IS 'The detail of each of its probes that was not ok.';
COMMENT ON COLUMN skill.check_run.warned_of IS
'For each of its warnings, the sources that the check told of. late_answers also lists the powers of
two that each count has reached.';

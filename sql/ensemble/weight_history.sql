CREATE OR REPLACE VIEW skill.weight_history AS
SELECT
    w.check_id,
    run.checked_at,
    w.forecaster,
    w.weight,
    run.policy ->> 'ensemble' AS ensemble
FROM skill._weight_history AS w
INNER JOIN skill._check_run AS run ON w.check_id = run.id
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
ORDER BY w.check_id ASC, w.weight DESC, w.forecaster ASC;

COMMENT ON VIEW skill.weight_history IS 'skill.ensemble_weights as each check left it.';
COMMENT ON COLUMN skill.weight_history.check_id IS 'The row of skill.check_run.';
COMMENT ON COLUMN skill.weight_history.checked_at IS 'When that check began.';
COMMENT ON COLUMN skill.weight_history.forecaster IS 'A member.';
COMMENT ON COLUMN skill.weight_history.weight IS 'Those of one check sum to 1.';
COMMENT ON COLUMN skill.weight_history.ensemble IS 'The policy''s then: weighted or learned.';

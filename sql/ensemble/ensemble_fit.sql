CREATE OR REPLACE VIEW skill.ensemble_fit AS
SELECT
    coalesce(fit.sharpness, 1) AS sharpness,
    coalesce(fit.bias, 0) AS bias,
    coalesce(fit.decay, 1::float8 / 30) AS decay,
    coalesce(fit.questions, 0) AS questions,
    latest.check_id,
    coalesce(fit.lone_sharpness, 1) AS lone_sharpness,
    coalesce(fit.usual_voices, 1) AS usual_voices
FROM (SELECT max(f.check_id) AS check_id FROM skill._fits AS f) AS latest
LEFT JOIN skill._fits AS fit ON latest.check_id = fit.check_id
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill.ensemble_fit IS
'One row: what the learned pool applies besides skill.ensemble_weights, from the last good fit.';
COMMENT ON COLUMN skill.ensemble_fit.sharpness IS
'The factor on the members'' mean log odds, where as many as usual have answered.';
COMMENT ON COLUMN skill.ensemble_fit.bias IS 'What is then added to the log odds.';
COMMENT ON COLUMN skill.ensemble_fit.decay IS 'Each day of age divides a weight by exp(decay).';
COMMENT ON COLUMN skill.ensemble_fit.questions IS 'How many resolved questions it was fitted on.';
COMMENT ON COLUMN skill.ensemble_fit.check_id IS 'Its row of skill.check_run; NULL before any fit.';
COMMENT ON COLUMN skill.ensemble_fit.lone_sharpness IS
'The factor for a member that answers alone. It is at most 1, and no bias is added.';
COMMENT ON COLUMN skill.ensemble_fit.usual_voices IS
'The effective number of members from which sharpness and bias apply in full.';

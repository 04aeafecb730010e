CREATE OR REPLACE VIEW skill.ensemble_weights AS
SELECT
    forecaster,
    weight
FROM skill._weights
WHERE NOT is_series AND (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill.ensemble_weights IS
'The members of the ensemble of questions, as last checked.';
COMMENT ON COLUMN skill.ensemble_weights.forecaster IS 'A member: see skill.standing.in_ensemble.';
COMMENT ON COLUMN skill.ensemble_weights.weight IS
'They sum to 1. Under "learned", as fitted. Otherwise positive skill, shrunk for a short record, or
equal if no skill is positive.';

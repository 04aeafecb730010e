CREATE OR REPLACE VIEW skill.ensemble_weights AS
SELECT
    forecaster,
    weight
FROM skill._weights
WHERE NOT is_series;

COMMENT ON VIEW skill.ensemble_weights IS 'The members of the yes/no ensemble, as last checked.';
COMMENT ON COLUMN skill.ensemble_weights.forecaster IS 'A member: see skill.standing.in_ensemble.';
COMMENT ON COLUMN skill.ensemble_weights.weight IS
'Positive skill, shrunk for a short record, scaled to a sum of 1. Equal if no skill is positive.';

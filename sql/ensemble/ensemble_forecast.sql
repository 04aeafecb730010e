CREATE OR REPLACE VIEW skill.ensemble_forecast AS
SELECT
    question_id,
    members,
    mean AS mean_probability,
    weighted AS weighted_probability,
    probability
FROM skill._mixes(choices => FALSE)
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
UNION ALL
-- This adds no row. Without a question column, it raises the error that the planner would otherwise
-- optimise away along with the branch above, whatever the caller selects or filters on.
SELECT
    bound::text AS question_id,
    bound AS members,
    bound AS mean_probability,
    bound AS weighted_probability,
    bound AS probability
FROM (SELECT skill._require('the ensemble forecast', 'question')::integer AS bound) AS guard
WHERE bound = 0;

COMMENT ON VIEW skill.ensemble_forecast IS
'For each open yes/no question, the mix of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.ensemble_forecast.question_id IS 'It has open rows, and none resolved.';
COMMENT ON COLUMN skill.ensemble_forecast.members IS
'How many members answered it. Where none did, how many newcomers did, or else references.';
COMMENT ON COLUMN skill.ensemble_forecast.mean_probability IS 'Their plain mean; NULL with none.';
COMMENT ON COLUMN skill.ensemble_forecast.weighted_probability IS
'Their mean by positive skill, shrunk for a short record; the plain mean if none has any.';
COMMENT ON COLUMN skill.ensemble_forecast.probability IS
'The one to publish: weighted_probability or, under ensemble = "learned", the pool of log odds.';

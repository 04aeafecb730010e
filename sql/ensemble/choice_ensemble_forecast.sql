CREATE OR REPLACE VIEW skill.choice_ensemble_forecast AS
SELECT
    question_id,
    option,
    members,
    probability
FROM skill._choice_mixes
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill.choice_ensemble_forecast IS
'For each open choice question, the mix of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.question_id IS 'It has open rows, and no winner.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.option IS 'One that a valid forecast has named.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.members IS 'How many answered the question.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.probability IS
'The one to publish under the policy. A question''s sum to 1, or are NULL with no member.';

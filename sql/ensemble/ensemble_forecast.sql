CREATE OR REPLACE VIEW skill.ensemble_forecast AS
WITH latest AS (
    SELECT DISTINCT ON (question_id, member)
        question_id,
        CASE WHEN counts THEN merit END AS merit,
        CASE WHEN counts THEN skill._flushed(probability) END AS said,
        CASE WHEN counts THEN log_weight END
        + (SELECT fit.decay FROM skill.ensemble_fit AS fit)
        * CASE WHEN isfinite(forecast_at) THEN skill._days_between('epoch', forecast_at) ELSE 0 END
            AS trust
    FROM skill._offers
    ORDER BY
        question_id ASC, member ASC, counts DESC, age ASC, forecast_at DESC NULLS LAST,
        row_serial DESC, row_label COLLATE "C" DESC, probability DESC
),

shared AS (
    SELECT
        *,
        -- Only differences in age matter. Beside the most trusted forecast, no share underflows.
        exp(greatest(trust - max(trust) OVER (PARTITION BY question_id), -100)) AS share,
        skill._log_odds(said) AS log_odds
    FROM latest
),

mixed AS (
    SELECT
        question_id,
        count(said) AS members,
        avg(said) AS mean,
        skill._mix(sum(merit * said), sum(merit), avg(said)) AS weighted,
        sum(share * log_odds) / sum(share) FILTER (WHERE log_odds IS NOT NULL) AS log_odds
    FROM shared
    GROUP BY question_id
)

SELECT
    question_id,
    members,
    mean AS mean_probability,
    weighted AS weighted_probability,
    CASE (SELECT p.ensemble FROM skill.policy AS p)
        WHEN 'weighted' THEN weighted
        ELSE 1 / (1 + exp(
                -(SELECT fit.bias FROM skill.ensemble_fit AS fit)
                - (SELECT fit.sharpness FROM skill.ensemble_fit AS fit) * log_odds
            ))
    END AS probability
FROM mixed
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
'For each open question, the mix of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.ensemble_forecast.question_id IS 'It has open rows, and none resolved.';
COMMENT ON COLUMN skill.ensemble_forecast.members IS 'How many members answered it.';
COMMENT ON COLUMN skill.ensemble_forecast.mean_probability IS 'Their plain mean; NULL with none.';
COMMENT ON COLUMN skill.ensemble_forecast.weighted_probability IS
'Their mean by positive skill, shrunk for a short record; the plain mean if none has any.';
COMMENT ON COLUMN skill.ensemble_forecast.probability IS
'The one to publish: weighted_probability or, under ensemble = "learned", the pool of log odds.';

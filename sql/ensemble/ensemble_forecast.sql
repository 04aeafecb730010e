CREATE OR REPLACE VIEW skill.ensemble_forecast AS
WITH open_rows AS (
    SELECT
        f.*,
        v.weight,
        v.age,
        coalesce(v.member, f.forecaster) AS member,
        skill._is_usable(f.probability, f.forecast_at, f.resolved_at, f.closes_at) AS valid
    FROM skill._open_rows AS f
    LEFT JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
    WHERE f.question_id IS NOT NULL AND NOT f.is_answered
),

latest AS (
    SELECT DISTINCT ON (question_id, member)
        question_id,
        CASE WHEN valid THEN weight END AS weight,
        skill._flushed(probability) AS probability
    FROM open_rows
    ORDER BY
        question_id ASC, member ASC, valid DESC, age ASC, forecast_at DESC NULLS LAST,
        row_serial DESC, row_label COLLATE "C" DESC, probability DESC
)

SELECT
    question_id,
    count(weight) AS members,
    avg(probability) FILTER (WHERE weight IS NOT NULL) AS mean_probability,
    skill._mix(
        sum(weight * probability), sum(weight), avg(probability) FILTER (WHERE weight IS NOT NULL)
    ) AS weighted_probability
FROM latest
GROUP BY question_id
UNION ALL
-- This adds no row. Without a question column, it raises the error that the planner would otherwise
-- optimise away along with the branch above, whatever the caller selects or filters on.
SELECT
    skill._require('the ensemble forecast', 'question')::text AS question_id,
    0 AS members,
    NULL AS mean_probability,
    NULL AS weighted_probability
WHERE NOT skill._require('the ensemble forecast', 'question');

COMMENT ON VIEW skill.ensemble_forecast IS
'For each open question, the mean of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.ensemble_forecast.question_id IS 'It has open rows, and none resolved.';
COMMENT ON COLUMN skill.ensemble_forecast.members IS 'How many members answered it.';
COMMENT ON COLUMN skill.ensemble_forecast.mean_probability IS 'Their plain mean; NULL with none.';
COMMENT ON COLUMN skill.ensemble_forecast.weighted_probability IS
'Their mean by skill.ensemble_weights, rescaled over them; the plain mean if all those are 0.';

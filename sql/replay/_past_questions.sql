CREATE OR REPLACE VIEW skill._past_questions AS
WITH answers AS (
    SELECT
        r.*,
        min(r.resolved_at) OVER (PARTITION BY r.question_id) AS known_at
    FROM skill._scored('latest') AS r
    WHERE r.question_id IS NOT NULL AND isfinite(r.resolved_at)
)

SELECT
    timezone('UTC', answers.known_at)::date - date '2000-01-01' AS day,
    bool_or(answers.outcome) AS outcome,
    array_agg(answers.forecaster) AS forecasters,
    array_agg(answers.probability) AS probabilities
FROM answers
LEFT JOIN skill.source ON answers.forecaster = source.forecaster
WHERE source.kind IS DISTINCT FROM 'reference'
    AND (answers.forecast_at < answers.known_at) IS NOT FALSE
GROUP BY answers.question_id, answers.known_at
HAVING bool_or(answers.outcome) = bool_and(answers.outcome);

COMMENT ON VIEW skill._past_questions IS
'What an ensemble could have been made of on each question with one outcome. Days count from 2000.';

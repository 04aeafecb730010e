CREATE OR REPLACE VIEW skill._past_questions AS
WITH latest AS (
    SELECT
        forecaster,
        question_id,
        NULL AS option,
        probability,
        outcome,
        forecast_at,
        resolved_at
    FROM skill._scored('latest', choices => FALSE)
    UNION ALL
    SELECT
        forecaster,
        question_id,
        option,
        probability,
        outcome,
        forecast_at,
        resolved_at
    FROM skill._counted_options('latest')
),

answers AS (
    SELECT
        *,
        min(resolved_at) OVER (PARTITION BY question_id) AS known_at
    FROM latest
    WHERE question_id IS NOT NULL AND isfinite(resolved_at)
)

SELECT
    timezone('UTC', answers.known_at)::date - date '2000-01-01' AS day,
    CASE WHEN answers.option IS NOT NULL THEN answers.question_id END AS option_of,
    bool_or(answers.outcome) AS outcome,
    array_agg(answers.forecaster) AS forecasters,
    array_agg(answers.probability) AS probabilities
FROM answers
LEFT JOIN skill._sources AS source ON answers.forecaster = source.forecaster
WHERE source.kind IS DISTINCT FROM 'reference'
    AND (answers.forecast_at < answers.known_at) IS NOT FALSE
GROUP BY answers.question_id, answers.known_at, answers.option
HAVING bool_or(answers.outcome) = bool_and(answers.outcome);

COMMENT ON VIEW skill._past_questions IS
'What an ensemble could have been made of on each question with one outcome, or on each of its
options. Days count from 2000.';

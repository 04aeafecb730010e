CREATE OR REPLACE VIEW skill._choice_instants AS
WITH options AS (
    SELECT
        *,
        -- PostgreSQL raises an error when a square underflows or overflows.
        CASE WHEN probability <= 1 THEN skill._flushed(probability) ELSE 0 END AS p,
        is_resolved AND outcome IS TRUE AS has_won
    FROM skill._rows
    WHERE is_choice AND (is_open OR is_resolved)
)

SELECT
    question,
    question_id,
    forecaster,
    forecast_at,
    min(withdrawn_at) AS withdrawn_at,
    coalesce(
        skill._own_reason(
            forecaster, bool_or(is_void),
            CASE WHEN min(probability) < 0 THEN -1 ELSE max(probability) END,
            bool_and(is_open OR outcome IS NOT NULL)
        ),
        CASE
            WHEN question_id IS NULL THEN 'no_question'
            WHEN count(DISTINCT option COLLATE "C") < count(*) THEN 'repeated_option'
            ELSE skill._choice_reason(sum(p), forecast_at, min(withdrawn_at))
        END
    ) AS reason,
    max(row_serial) AS row_serial,
    max(row_label) AS row_label,
    NOT bool_and(is_resolved) AS is_open,
    min(topic) AS topic,
    min(event) AS event,
    min(question_weight) AS question_weight,
    -- An option can be added late, or closed and ruled out early.
    min(opened_at) AS opened_at,
    max(closes_at) AS closes_at,
    min(resolved_at) FILTER (WHERE has_won) AS answered_at,
    max(resolved_at) AS resolved_at,
    array_agg(option) AS options,
    array_agg(probability) AS probabilities,
    array_agg(outcome) AS outcomes,
    array_agg(coalesce(row_label, row_serial::text)) AS row_keys,
    sum(p) AS total,
    sum(p * p) AS squares,
    array_agg(option) FILTER (WHERE has_won) AS winners,
    array_agg(option) FILTER (WHERE is_resolved AND NOT has_won) AS ruled_out
FROM options
GROUP BY question, question_id, forecaster, forecast_at
HAVING skill._require_few_options(count(DISTINCT option COLLATE "C"));

COMMENT ON VIEW skill._choice_instants IS
'The rows that have an option, gathered for each source, question and time. The first four
arrays have an element for each of those rows; total and squares sum the probabilities.';

CREATE OR REPLACE VIEW skill._gathered AS
WITH sorted AS (
    SELECT
        -- Sorting by a number first spares most comparisons of text.
        skill._answer_key(forecaster, question_id) AS answer_key,
        question_id,
        forecaster,
        nullif(forecast_at, '-infinity') AS made,
        option COLLATE "C" AS option,
        row_serial,
        row_label,
        topic,
        probability,
        outcome,
        resolved_at,
        is_void,
        opened_at,
        closes_at,
        -- PostgreSQL raises an error when a square underflows or overflows.
        CASE WHEN probability BETWEEN 1e-30 AND 1 THEN probability ELSE 0 END AS p
    FROM skill._forecasts()
    WHERE is_choice AND is_resolved
    ORDER BY answer_key, question_id, forecaster, made, option
)

SELECT
    forecaster,
    question_id,
    made,
    max(row_serial) AS row_serial,
    max(row_label) AS row_label,
    min(topic) AS topic,
    bool_or(is_void) AS is_void,
    -- An option can be added late, or closed and ruled out early.
    min(opened_at) AS opened_at,
    max(closes_at) AS closes_at,
    min(resolved_at) FILTER (WHERE outcome) AS won_at,
    max(resolved_at) AS ended_at,
    array_agg(option) AS named,
    array_agg(p) AS given,
    min(option) FILTER (WHERE outcome) AS first_winner,
    max(option) FILTER (WHERE outcome) AS last_winner,
    skill._bad_value(
        CASE WHEN min(probability) < 0 THEN -1 ELSE max(probability) END, count(outcome) = count(*)
    ) AS bad_value,
    coalesce(sum(p) FILTER (WHERE outcome), 0) AS on_winner,
    coalesce(sum(p) FILTER (WHERE NOT outcome), 0) AS on_others,
    coalesce(sum(p * p) FILTER (WHERE NOT outcome), 0) AS squares
FROM sorted
GROUP BY answer_key, question_id, forecaster, made;

COMMENT ON VIEW skill._gathered IS
'The resolved rows that have an option, as one row for each source, question and time.';

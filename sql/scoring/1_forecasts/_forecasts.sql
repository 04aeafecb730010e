CREATE OR REPLACE VIEW skill._forecasts AS
SELECT
    question,
    question_id,
    forecaster,
    forecast_at,
    withdrawn_at,
    probability,
    reason,
    is_sound,
    row_serial,
    row_label,
    -- What it says of its question.
    NOT is_resolved AS is_open,
    CASE WHEN is_resolved AND NOT is_void THEN outcome END AS outcome,
    topic,
    event,
    question_weight,
    opened_at,
    closes_at,
    CASE WHEN is_resolved AND NOT is_void THEN resolved_at END AS answered_at,
    resolved_at,
    FALSE AS is_choice,
    NULL::skill._choice AS choice
FROM skill._rows
WHERE (is_choice AND (is_open OR is_resolved)) IS NOT TRUE
UNION ALL
SELECT * FROM skill._choice_forecasts; -- noqa: AM04

COMMENT ON VIEW skill._forecasts IS
'One row for each forecast, open or not: a host row, or the rows of a choice''s options. answered_at
is its resolved_at, if it tells the answer.';

CREATE OR REPLACE VIEW skill._whole_forecasts AS
SELECT
    row_serial,
    row_label,
    forecaster,
    question_id,
    topic,
    probability,
    forecast_at,
    resolved_at,
    is_void,
    opened_at,
    closes_at,
    NULL::text AS flaw,
    NULL::skill._choice AS choice,
    outcome,
    FALSE AS is_choice,
    -- A row without a question has a life of its own, which follows from its times.
    coalesce(question_id, chr(1) || row(
        timezone('UTC', opened_at), timezone('UTC', forecast_at),
        timezone('UTC', closes_at), timezone('UTC', resolved_at)
    )::text) COLLATE "C" AS life_key,
    -- Asked here, this would cost every row another step of the plan.
    is_resolved AND NOT is_choice AS belongs
FROM skill._forecasts()
UNION ALL
SELECT
    row_serial,
    row_label,
    forecaster,
    question_id,
    topic,
    probability,
    forecast_at,
    resolved_at,
    is_void,
    opened_at,
    closes_at,
    flaw,
    choice,
    NULL AS outcome,
    TRUE AS is_choice,
    chr(2) || question_id COLLATE "C" AS life_key,
    TRUE AS belongs
FROM skill._choice_forecasts();

COMMENT ON VIEW skill._whole_forecasts IS
'Those that belong are the resolved forecasts. A yes/no one is a host row. A choice is several, and
from here on is known by having no outcome. Forecasts with one life_key open and close together.';

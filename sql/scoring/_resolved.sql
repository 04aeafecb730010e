CREATE OR REPLACE VIEW skill._resolved AS
WITH forecasts AS (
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
        coalesce(
            skill._bad_value(probability, outcome IS NOT NULL),
            CASE
                WHEN jsonb_exists((SELECT skill._first_options()), question_id) THEN 'no_option'
            END
        ) AS bad_value,
        NULL::skill._choice AS choice,
        outcome,
        FALSE AS is_choice,
        is_resolved AND NOT is_choice AS belongs
    FROM skill._forecasts()
    UNION ALL
    SELECT
        c.*,
        NULL AS outcome,
        TRUE AS is_choice,
        TRUE AS belongs
    FROM skill._choice_forecasts() AS c
)

SELECT
    f.row_serial,
    f.row_label,
    f.forecaster,
    f.question_id,
    f.topic,
    f.probability,
    f.outcome,
    f.forecast_at,
    f.resolved_at,
    coalesce(
        CASE
            WHEN NOT skill._is_named(f.forecaster) THEN 'unattributed'
            WHEN f.is_void THEN 'void'
        END,
        f.bad_value,
        CASE
            WHEN f.forecast_at >= f.resolved_at THEN 'after_resolution'
            WHEN f.forecast_at >= f.closes_at THEN 'after_close'
            -- A row cannot slip past its source's cutoff by leaving resolved_at empty.
            WHEN coalesce(f.resolved_at, '-infinity') < cutoff.unknown_from THEN 'before_cutoff'
        END
    ) AS fault,
    f.opened_at,
    f.closes_at,
    f.is_choice,
    f.choice
FROM forecasts AS f
LEFT JOIN skill._cutoffs(applies => skill._bound('resolved_at') IS NOT NULL) AS cutoff
    ON f.forecaster = cutoff.forecaster
-- Asked inside its branch, this would cost every row another step of the plan.
WHERE f.belongs;

COMMENT ON VIEW skill._resolved IS
'Every resolved forecast, with the first fault that it has. A yes/no one is a host row. A choice is
several, and from here on is known by having no outcome.';

CREATE OR REPLACE VIEW skill._resolved AS
SELECT
    *,
    coalesce(own_fault, CASE
        WHEN NOT is_choice AND jsonb_exists((SELECT skill._first_options()), question_id)
            THEN 'no_option'
    END) AS fault
FROM (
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
        f.opened_at,
        f.closes_at,
        f.is_choice,
        f.choice,
        f.life_key,
        coalesce(
            CASE
                WHEN skill._is_blank(f.forecaster) THEN 'unattributed'
                WHEN NOT skill._is_named(f.forecaster) THEN 'long_name'
                WHEN f.is_void THEN 'void'
                WHEN f.is_choice THEN f.flaw
                ELSE skill._bad_value(f.probability, f.outcome IS NOT NULL)
            END,
            CASE
                WHEN f.forecast_at >= f.resolved_at THEN 'after_resolution'
                WHEN f.forecast_at >= f.closes_at THEN 'after_close'
                -- A row cannot slip past its source's cutoff by leaving resolved_at empty.
                WHEN coalesce(f.resolved_at, '-infinity') < cutoff.unknown_from THEN 'before_cutoff'
            END
        ) AS own_fault
    FROM skill._whole_forecasts AS f
    LEFT JOIN skill._cutoffs(applies => skill._bound('resolved_at') IS NOT NULL) AS cutoff
        ON f.forecaster = cutoff.forecaster
    WHERE f.belongs
) AS forecasts;

COMMENT ON VIEW skill._resolved IS
'Every resolved forecast, with the first fault that it has. own_fault leaves out no_option, whose
look-up keeps a sum over the rows from running in parallel.';

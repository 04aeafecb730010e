CREATE OR REPLACE VIEW skill._resolved AS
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
        skill._bad_value(f.probability, f.outcome IS NOT NULL),
        CASE
            WHEN f.forecast_at >= f.resolved_at THEN 'after_resolution'
            WHEN f.forecast_at >= f.closes_at THEN 'after_close'
            -- A row cannot slip past its source's cutoff by leaving resolved_at empty.
            WHEN coalesce(f.resolved_at, '-infinity') < cutoff.unknown_from THEN 'before_cutoff'
        END
    ) AS fault,
    f.opened_at,
    f.closes_at
FROM skill._forecasts() AS f
LEFT JOIN skill._cutoffs(applies => skill._bound('resolved_at') IS NOT NULL) AS cutoff
    ON f.forecaster = cutoff.forecaster
WHERE f.is_resolved;

COMMENT ON VIEW skill._resolved IS 'Every resolved host row, with the first fault that it has.';

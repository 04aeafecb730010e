CREATE OR REPLACE VIEW skill._open_on_resolved AS
SELECT
    count(*) AS amount,
    format(
        '%s (%s, such as on %s)',
        skill._visible(forecaster), count(*), min(question_id COLLATE "C")
    ) AS finding
FROM skill._open_rows
WHERE is_answered AND skill._is_named(forecaster)
GROUP BY forecaster;

COMMENT ON VIEW skill._open_on_resolved IS 'Open rows on questions that are resolved, by source.';

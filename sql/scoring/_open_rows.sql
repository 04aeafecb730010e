CREATE OR REPLACE VIEW skill._open_rows AS
SELECT
    f.row_serial,
    f.row_label,
    f.forecaster,
    f.question_id,
    f.probability,
    f.forecast_at,
    f.resolved_at,
    f.closes_at,
    a.question_id IS NOT NULL AS is_answered,
    a.known_at,
    f.is_choice,
    f.option
FROM skill._forecasts() AS f
LEFT JOIN skill._answers AS a ON f.question_id = a.question_id
WHERE f.is_open;

COMMENT ON VIEW skill._open_rows IS
'Every open row, and whether another row resolves its question.';

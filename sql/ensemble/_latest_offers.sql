CREATE OR REPLACE VIEW skill._latest_offers AS
SELECT DISTINCT ON (question_id, forecaster)
    question_id,
    forecaster,
    closes_at,
    is_valid,
    CASE WHEN is_choice THEN named ELSE '{NULL}' END AS options,
    CASE WHEN is_choice THEN given ELSE ARRAY[probability] END AS chances,
    coalesce(total, 1) AS total -- A choice's chances are divided by this, as in the ensemble.
FROM skill._offers()
ORDER BY
    question_id ASC, forecaster ASC, is_valid DESC, forecast_at DESC NULLS LAST, row_serial DESC,
    row_label COLLATE "C" DESC, probability DESC;

COMMENT ON VIEW skill._latest_offers IS
'Each source''s latest valid forecast on each open question, heard or not. If it has none, a row
that is not valid.';

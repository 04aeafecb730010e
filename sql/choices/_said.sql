CREATE OR REPLACE VIEW skill._said AS
SELECT
    forecaster,
    question_id,
    coalesce(forecast_at, '-infinity') AS made,
    unnest(options) AS option,
    generate_series(1, cardinality(options)) AS place,
    unnest(probabilities) AS probability,
    unnest(options) = (choice).winner AS outcome
FROM skill._choice_forecasts(in_full => TRUE);

COMMENT ON VIEW skill._said IS
'What each resolved choice forecast gave every option of its question; 0 if it left that out. Join
it to those that count by source, question and made, which is never NULL.';

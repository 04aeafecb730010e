CREATE OR REPLACE VIEW skill._stuck_sources AS
SELECT
    1 AS amount,
    format(
        '%s (%s on its last %s questions)', skill._visible(forecaster), probability, questions
    ) AS finding,
    forecaster AS source,
    probability,
    questions
FROM skill._stuck_runs();

COMMENT ON VIEW skill._stuck_sources IS 'Sources that are stuck on one value.';

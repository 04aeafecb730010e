CREATE OR REPLACE VIEW skill._stuck_sources AS
SELECT
    1 AS amount,
    format('%s (%s on its last %s questions)', forecaster, probability, questions) AS finding
FROM skill._stuck_runs()
WHERE forecaster NOT IN (
        SELECT s.forecaster FROM skill.standing AS s
        WHERE s.final AND NOT s.pinned
    );

COMMENT ON VIEW skill._stuck_sources IS
'Sources that are stuck on one value, unless they are out for good.';

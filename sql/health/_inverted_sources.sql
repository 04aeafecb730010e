CREATE OR REPLACE VIEW skill._inverted_sources AS
SELECT
    1 AS amount,
    format('%s (correlation %s)', forecaster, round(correlation::numeric, 2)) AS finding
FROM skill._inversions()
WHERE forecaster NOT IN (
        SELECT s.forecaster FROM skill.standing AS s
        WHERE s.final AND NOT s.pinned
    );

COMMENT ON VIEW skill._inverted_sources IS
'Sources that have turned against the others, unless they are out for good.';

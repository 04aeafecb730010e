CREATE OR REPLACE VIEW skill._inverted_sources AS
SELECT
    1 AS amount,
    format(
        '%s (correlation %s)', skill._visible(forecaster), round(correlation::numeric, 2)
    ) AS finding,
    forecaster AS source,
    correlation
FROM skill._inversions();

COMMENT ON VIEW skill._inverted_sources IS 'Sources that have turned against the others.';

CREATE OR REPLACE VIEW skill._percent_scale AS
SELECT
    1 AS amount,
    format(
        '%s (looks like percent: up to %s)', skill._visible(forecaster), max(probability)
    ) AS finding
FROM skill._forecasts()
WHERE (SELECT skill._bound('scale') = 'fraction')
    AND EXISTS (
        SELECT FROM skill._forecasts() AS f
        WHERE f.probability >= 2
    )
    AND skill._is_named(forecaster)
    AND probability > 0 AND probability <= 100
GROUP BY forecaster
HAVING count(*) FILTER (WHERE probability >= 2) > count(*) FILTER (WHERE probability < 1)
UNION ALL
SELECT
    1 AS amount,
    format(
        '%s (looks like fractions: %s rows under 1%%)', skill._visible(forecaster), count(*)
    ) AS finding
FROM skill._forecasts()
WHERE (SELECT skill._bound('scale') = 'percent')
    AND skill._is_named(forecaster)
    AND probability > 0 AND probability < 0.01
GROUP BY forecaster
-- The outcomes tell it from a source that forecasts rare events.
HAVING avg(outcome::integer) > 0.1 AND count(*) FILTER (WHERE outcome) >= 3;

COMMENT ON VIEW skill._percent_scale IS
'Sources whose probabilities seem to be on the other scale.';

CREATE OR REPLACE VIEW skill._names AS
SELECT forecaster FROM skill.source
UNION ALL
SELECT forecaster FROM skill._standing
UNION ALL
SELECT forecaster FROM skill.series_forecast
UNION ALL
SELECT forecaster FROM skill.series_quantile
UNION ALL
SELECT forecaster FROM skill._forecasts()
WHERE skill._is_named(forecaster);

COMMENT ON VIEW skill._names IS 'Every mention of a source, with repeats, cheapest first.';

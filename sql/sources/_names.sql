CREATE OR REPLACE VIEW skill._names AS
SELECT forecaster FROM skill._sources
UNION ALL
SELECT forecaster FROM skill._verdicts
UNION ALL
SELECT forecaster FROM skill._series_forecasts()
UNION ALL
SELECT forecaster FROM skill._series_quantiles()
UNION ALL
SELECT forecaster FROM skill._host_rows()
WHERE skill._is_named(forecaster);

COMMENT ON VIEW skill._names IS 'Every mention of a source, with repeats, cheapest first.';

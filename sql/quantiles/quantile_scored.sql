CREATE OR REPLACE VIEW skill.quantile_scored AS
SELECT
    forecaster,
    series,
    horizon,
    forecast_at,
    target_at,
    actual,
    cardinality(levels) AS levels,
    wis,
    dispersion,
    overprediction,
    underprediction,
    covered_50 = 1 AS covered_50,
    covered_90 = 1 AS covered_90
FROM skill._quantile_forecasts
WHERE actual IS NOT NULL AND reason IS NULL;

COMMENT ON VIEW skill.quantile_scored IS 'The quantile forecasts that count, a row each. Live.';
COMMENT ON COLUMN skill.quantile_scored.forecaster IS 'The model.';
COMMENT ON COLUMN skill.quantile_scored.series IS 'The series.';
COMMENT ON COLUMN skill.quantile_scored.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.quantile_scored.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.quantile_scored.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.quantile_scored.actual IS 'What came.';
COMMENT ON COLUMN skill.quantile_scored.levels IS 'How many quantiles it gave.';
COMMENT ON COLUMN skill.quantile_scored.wis IS
'The weighted interval score: the mean over levels of twice the pinball loss.';
COMMENT ON COLUMN skill.quantile_scored.dispersion IS
'The part of wis for the intervals'' width. Parts are NULL if levels cross or lack their mirrors.';
COMMENT ON COLUMN skill.quantile_scored.overprediction IS 'The part for being too high.';
COMMENT ON COLUMN skill.quantile_scored.underprediction IS 'The part for being too low.';
COMMENT ON COLUMN skill.quantile_scored.covered_50 IS
'Whether the actual is from its 0.25 to its 0.75 quantile; NULL without those.';
COMMENT ON COLUMN skill.quantile_scored.covered_90 IS 'The same, from 0.05 to 0.95.';

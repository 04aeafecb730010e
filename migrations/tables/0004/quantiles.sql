-- A forecast is the rows of one forecaster, series, origin and horizon. What only those rows
-- together can show is no constraint, since they may come one by one: see skill.quantile_excluded.
CREATE TABLE skill.series_quantile (
    forecaster text NOT NULL DEFAULT nullif(current_setting('skill.forecaster', TRUE), ''),
    series text NOT NULL,
    horizon integer NOT NULL,
    forecast_at timestamptz NOT NULL,
    target_at timestamptz NOT NULL,
    level float8 NOT NULL,
    predicted float8 NOT NULL,
    actual float8,
    CONSTRAINT one_row_per_level_origin_and_horizon
    PRIMARY KEY (forecaster, series, forecast_at, horizon, level),
    CONSTRAINT level_is_above_0_and_below_1 CHECK (level BETWEEN 0.000001 AND 0.999999),
    CONSTRAINT forecaster_is_not_blank CHECK (btrim(forecaster, E' \t\r\n') <> ''),
    CONSTRAINT series_is_not_blank CHECK (btrim(series, E' \t\r\n') <> ''),
    CONSTRAINT horizon_is_not_negative CHECK (horizon >= 0),
    CONSTRAINT times_are_finite CHECK (isfinite(forecast_at) AND isfinite(target_at)),
    CONSTRAINT predicted_is_a_finite_number
    CHECK (predicted = 0 OR abs(predicted) BETWEEN 1e-50 AND 1e50),
    CONSTRAINT actual_is_a_finite_number CHECK (actual = 0 OR abs(actual) BETWEEN 1e-50 AND 1e50)
);

-- In millionths, as scoring reads levels, so that 1 - 0.975 is a repeat of 0.025.
CREATE UNIQUE INDEX one_row_per_level_origin_and_target ON skill.series_quantile (
    series, target_at, forecaster, forecast_at, ((level * 1000000)::integer)
);

COMMENT ON TABLE skill.series_quantile IS
'Quantile forecasts of series, a row for each level. A number is 0, or from 1e-50 to 1e50 in size.';
COMMENT ON COLUMN skill.series_quantile.forecaster IS
'The model. Defaults to the setting skill.forecaster.';
COMMENT ON COLUMN skill.series_quantile.series IS 'What is forecast, such as gold.';
COMMENT ON COLUMN skill.series_quantile.horizon IS 'Steps ahead, in the series'' own unit.';
COMMENT ON COLUMN skill.series_quantile.forecast_at IS 'The origin: one time for all its levels.';
COMMENT ON COLUMN skill.series_quantile.target_at IS 'The time whose value is forecast.';
COMMENT ON COLUMN skill.series_quantile.level IS
'The chance of a value up to predicted: 0.5 for the median. Levels are told apart to six decimals.';
COMMENT ON COLUMN skill.series_quantile.predicted IS 'The model''s quantile at that level.';
COMMENT ON COLUMN skill.series_quantile.actual IS 'NULL until known; see skill.record_actual.';

ALTER TABLE skill.series_quantile DROP CONSTRAINT horizon_is_not_negative;

COMMENT ON COLUMN skill.series_quantile.horizon IS
'Steps ahead, in the series'' own unit; 0 or less for a nowcast.';

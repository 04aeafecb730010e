CREATE OR REPLACE VIEW skill.skill_by_horizon AS
SELECT
    forecaster,
    CASE days
        WHEN 7 THEN 'week' WHEN 31 THEN 'month' WHEN 92 THEN 'quarter' WHEN 366 THEN 'year'
        ELSE 'beyond'
    END AS horizon,
    days AS within_days,
    n,
    brier,
    reference_brier,
    skill.skill_score(brier, reference_brier) AS skill
FROM skill._horizons()
WHERE skill._require('skill by horizon', 'forecast_at')
ORDER BY forecaster COLLATE "C", days;

COMMENT ON VIEW skill.skill_by_horizon IS
'Every source by how long before the close it made each forecast, with no minimum. Live.';
COMMENT ON COLUMN skill.skill_by_horizon.forecaster IS 'The source.';
COMMENT ON COLUMN skill.skill_by_horizon.horizon IS
'week, month, quarter, year or beyond: the shortest that holds the time that was left.';
COMMENT ON COLUMN skill.skill_by_horizon.within_days IS '7, 31, 92 or 366; NULL for beyond.';
COMMENT ON COLUMN skill.skill_by_horizon.n IS 'The scored questions with a forecast made then.';
COMMENT ON COLUMN skill.skill_by_horizon.brier IS
'The mean loss of those forecasts, each for as long as it stood.';
COMMENT ON COLUMN skill.skill_by_horizon.reference_brier IS
'That of their own base rate, whatever the policy''s reference.';
COMMENT ON COLUMN skill.skill_by_horizon.skill IS '1 - brier / reference_brier.';

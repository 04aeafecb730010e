CREATE OR REPLACE VIEW skill._unjudged_high_brier AS
SELECT
    1 AS amount,
    format('%s (Brier %s)', skill._visible(forecaster), round(brier::numeric, 3)) AS finding
FROM skill.leaderboard_for()
WHERE skill IS NULL AND brier > 0.25;

COMMENT ON VIEW skill._unjudged_high_brier IS
'Sources that no rule can reach, as their skill is NULL, and that do worse than saying 0.5.';

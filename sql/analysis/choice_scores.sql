CREATE OR REPLACE VIEW skill.choice_scores AS
SELECT
    b.forecaster,
    b.n,
    b.brier,
    b.reference_brier,
    b.skill,
    r.rps,
    b.n - coalesce(r.n, 0) AS unordered,
    b.time_covered
FROM skill._board_apart('kind') AS b
LEFT JOIN skill._ranked_probability() AS r ON b.forecaster = r.forecaster
WHERE b.part = 'choice'
ORDER BY b.skill DESC NULLS LAST, b.forecaster COLLATE "C" ASC; -- noqa: RF02

COMMENT ON VIEW skill.choice_scores IS
'Every source on its choice questions alone, with no minimum. Live.';
COMMENT ON COLUMN skill.choice_scores.forecaster IS 'The source.';
COMMENT ON COLUMN skill.choice_scores.n IS 'Scored choice questions.';
COMMENT ON COLUMN skill.choice_scores.brier IS
'The mean of half the sum of squared errors over the options, as on the leaderboard.';
COMMENT ON COLUMN skill.choice_scores.reference_brier IS 'That of the policy''s reference.';
COMMENT ON COLUMN skill.choice_scores.skill IS 'As in skill.leaderboard.';
COMMENT ON COLUMN skill.choice_scores.rps IS
'The mean ranked probability score, divided by options - 1, over the time covered. 0 is best.';
COMMENT ON COLUMN skill.choice_scores.unordered IS
'Questions left out of rps, because option_order does not give each option a place of its own.';
COMMENT ON COLUMN skill.choice_scores.time_covered IS 'As in skill.leaderboard.';

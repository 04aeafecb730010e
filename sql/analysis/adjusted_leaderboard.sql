CREATE OR REPLACE VIEW skill.adjusted_leaderboard AS
SELECT
    comparison_group,
    rank,
    forecaster,
    n,
    shared,
    brier,
    adjusted_brier,
    brier_index,
    peer_score,
    note,
    time_covered,
    answered
FROM skill.adjusted_leaderboard_for();

COMMENT ON VIEW skill.adjusted_leaderboard IS
'Sources by Brier, adjusted for how hard their questions were. Fitted anew each time it is read.';
COMMENT ON COLUMN skill.adjusted_leaderboard.comparison_group IS
'Sources linked by shared questions, largest group first. Scores compare within a group only.';
COMMENT ON COLUMN skill.adjusted_leaderboard.rank IS 'Within the group; NULL if alone in it.';
COMMENT ON COLUMN skill.adjusted_leaderboard.forecaster IS 'The source.';
COMMENT ON COLUMN skill.adjusted_leaderboard.n IS 'Scored questions.';
COMMENT ON COLUMN skill.adjusted_leaderboard.shared IS
'Those that another source answered too. Only they tell its skill from their difficulty.';
COMMENT ON COLUMN skill.adjusted_leaderboard.brier IS 'Unadjusted, as in skill.leaderboard.';
COMMENT ON COLUMN skill.adjusted_leaderboard.adjusted_brier IS
'The Brier expected had it answered every question of its group. Shown within 0..1.';
COMMENT ON COLUMN skill.adjusted_leaderboard.brier_index IS '100 * (1 - sqrt(adjusted_brier)).';
COMMENT ON COLUMN skill.adjusted_leaderboard.peer_score IS
'The others'' mean loss less its own, averaged over its shared questions. Above 0 is better.';
COMMENT ON COLUMN skill.adjusted_leaderboard.note IS 'What it cannot be compared with, if any.';
COMMENT ON COLUMN skill.adjusted_leaderboard.time_covered IS 'As in skill.leaderboard.';
COMMENT ON COLUMN skill.adjusted_leaderboard.answered IS 'As in skill.leaderboard.';

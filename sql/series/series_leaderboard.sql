CREATE OR REPLACE VIEW skill.series_leaderboard AS
SELECT
    l.rank,
    l.forecaster,
    l.series,
    l.n,
    l.error,
    l.naive_error,
    l.skill,
    l.beats_naive,
    s.standing
FROM skill.series_leaderboard_for() AS l
LEFT JOIN skill._standing AS s
    ON l.forecaster = s.forecaster AND l.series = s.series
        AND (SELECT skill._hidden_from(current_user, in_series => TRUE) IS NULL)
ORDER BY l.series COLLATE "C", l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.series_leaderboard IS
'Models with at least min_questions scored rows, ranked within each series. Live.';
COMMENT ON COLUMN skill.series_leaderboard.rank IS '1 is its series'' best; NULL without skill.';
COMMENT ON COLUMN skill.series_leaderboard.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_leaderboard.series IS 'The series.';
COMMENT ON COLUMN skill.series_leaderboard.n IS 'Scored rows.';
COMMENT ON COLUMN skill.series_leaderboard.error IS 'Its mean error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_leaderboard.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_leaderboard.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_leaderboard.beats_naive IS 'Whether skill is above zero.';
COMMENT ON COLUMN skill.series_leaderboard.standing IS 'The verdict in skill.series_standing.';

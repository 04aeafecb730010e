CREATE OR REPLACE VIEW skill.series_standing AS
SELECT
    forecaster,
    series,
    standing,
    final,
    (forecaster, series) IN (
        SELECT
            seat.forecaster,
            seat.series
        FROM skill._seats AS seat
    ) AS in_ensemble,
    reason,
    n,
    skill,
    skill_low,
    skill_high,
    window_skill,
    window_low,
    window_high,
    evidence,
    checked_at,
    pinned,
    cause
FROM skill._standing
WHERE is_series AND (SELECT skill._require_all_rows(current_user, in_series => TRUE));

COMMENT ON VIEW skill.series_standing IS 'The current verdict on each model, series by series.';
COMMENT ON COLUMN skill.series_standing.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_standing.series IS 'The series.';
COMMENT ON COLUMN skill.series_standing.standing IS 'As in skill.standing.';
COMMENT ON COLUMN skill.series_standing.final IS 'Whether it stays retired until reinstated.';
COMMENT ON COLUMN skill.series_standing.in_ensemble IS 'As in skill.standing.';
COMMENT ON COLUMN skill.series_standing.reason IS 'What happened, why, and what would change it.';
COMMENT ON COLUMN skill.series_standing.n IS 'Fully resolved origins in the record.';
COMMENT ON COLUMN skill.series_standing.skill IS 'Skill against the random walk, on all its rows.';
COMMENT ON COLUMN skill.series_standing.skill_low IS 'Lower bound, by Student''s t on blocks.';
COMMENT ON COLUMN skill.series_standing.skill_high IS 'Upper bound, by Student''s t on blocks.';
COMMENT ON COLUMN skill.series_standing.window_skill IS
'Skill on the last non-overlapping forecasts at the shortest horizon; NULL until there are enough.';
COMMENT ON COLUMN skill.series_standing.window_low IS 'Lower bound of the window''s interval.';
COMMENT ON COLUMN skill.series_standing.window_high IS 'Upper bound of the window''s interval.';
COMMENT ON COLUMN skill.series_standing.evidence IS 'An e-value for trailing the random walk.';
COMMENT ON COLUMN skill.series_standing.checked_at IS 'When the figures were computed.';
COMMENT ON COLUMN skill.series_standing.pinned IS 'Whether it is kept in the ensemble by hand.';
COMMENT ON COLUMN skill.series_standing.cause IS 'As in skill.standing.';

CREATE OR REPLACE VIEW skill.standing AS
SELECT
    forecaster,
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
WHERE NOT is_series AND (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill.standing IS 'The current verdict on each source of probabilities.';
COMMENT ON COLUMN skill.standing.forecaster IS 'The source.';
COMMENT ON COLUMN skill.standing.standing IS
'promoted, probation, shadow, retired, unranked or reference.';
COMMENT ON COLUMN skill.standing.final IS 'Whether it stays retired until reinstated by hand.';
COMMENT ON COLUMN skill.standing.in_ensemble IS
'Promoted, on probation, pinned or admitted as a newcomer, or in the place of a version that is;
never once replaced. Under heard = "everyone", also one that a check put out, if it is sound.';
COMMENT ON COLUMN skill.standing.reason IS 'What happened, why, and what would change it.';
COMMENT ON COLUMN skill.standing.n IS 'Questions in the record, which restarts on reinstatement.';
COMMENT ON COLUMN skill.standing.skill IS 'Skill over the record.';
COMMENT ON COLUMN skill.standing.skill_low IS 'Lower bound of the record''s interval.';
COMMENT ON COLUMN skill.standing.skill_high IS 'Upper bound of the record''s interval.';
COMMENT ON COLUMN skill.standing.window_skill IS 'Skill over the last questions; NULL until full.';
COMMENT ON COLUMN skill.standing.window_low IS 'Lower bound of the window''s interval.';
COMMENT ON COLUMN skill.standing.window_high IS 'Upper bound of the window''s interval.';
COMMENT ON COLUMN skill.standing.evidence IS 'An e-value for being worse than the known base rate.';
COMMENT ON COLUMN skill.standing.checked_at IS 'When the figures were computed.';
COMMENT ON COLUMN skill.standing.pinned IS 'Whether it is kept in the ensemble by hand.';
COMMENT ON COLUMN skill.standing.cause IS
'What put it out: record, window, evidence, stuck, inverted, percent or operator; else NULL.';

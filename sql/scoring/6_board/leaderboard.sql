CREATE OR REPLACE VIEW skill.leaderboard AS
WITH last_check AS (
    SELECT policy FROM skill._check_run
    ORDER BY id DESC
    LIMIT 1
)

SELECT
    l.rank,
    l.forecaster,
    l.n,
    l.base_rate,
    l.brier,
    l.reference_brier,
    l.skill,
    l.std_error,
    l.brier_index,
    l.refreshed_at,
    CASE WHEN c.policy IS NOT NULL THEN s.skill_low END AS skill_low,
    CASE WHEN c.policy IS NOT NULL THEN s.skill_high END AS skill_high,
    s.standing,
    l.time_covered,
    l.adjusted_rank,
    l.answered
FROM skill._leaderboard AS l
LEFT JOIN skill._standing AS s ON l.forecaster = s.forecaster AND NOT s.is_series
-- The check's interval is not of this skill after a reinstatement, or under another policy.
LEFT JOIN last_check AS c ON NOT s.reinstated AND l.scored_by <@ c.policy
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
ORDER BY l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.leaderboard IS 'Sources by Brier skill, as of the last refresh or check.';
COMMENT ON COLUMN skill.leaderboard.rank IS '1 is best. Shared by equal skills; NULL without one.';
COMMENT ON COLUMN skill.leaderboard.forecaster IS 'The source.';
COMMENT ON COLUMN skill.leaderboard.n IS 'Scored questions.';
COMMENT ON COLUMN skill.leaderboard.base_rate IS
'The share of its yes/no questions that resolved YES, weighted by time; NULL with none.';
COMMENT ON COLUMN skill.leaderboard.brier IS
'Mean (probability - outcome)^2 over the time covered. Lower is better.';
COMMENT ON COLUMN skill.leaderboard.reference_brier IS 'The base rate''s Brier in the same time.';
COMMENT ON COLUMN skill.leaderboard.skill IS
'1 - brier / reference_brier, shrunk toward 0 by silent time. NULL against a perfect reference.';
COMMENT ON COLUMN skill.leaderboard.std_error IS 'Of skill, taking questions as independent.';
COMMENT ON COLUMN skill.leaderboard.brier_index IS '100 * (1 - sqrt(brier)).';
COMMENT ON COLUMN skill.leaderboard.refreshed_at IS 'When the columns before this were computed.';
COMMENT ON COLUMN skill.leaderboard.skill_low IS
'Lower bound of skill at the last check. NULL if that scored by another policy, or once reinstated:
see skill.standing.';
COMMENT ON COLUMN skill.leaderboard.skill_high IS 'Upper bound of skill at the last check.';
COMMENT ON COLUMN skill.leaderboard.standing IS 'The verdict in skill.standing.';
COMMENT ON COLUMN skill.leaderboard.time_covered IS
'Covered time, as a share of covered and silent time together: see skill.scored.';
COMMENT ON COLUMN skill.leaderboard.adjusted_rank IS
'The rank on equal terms, from skill.adjusted_leaderboard: among those that shared questions link.';
COMMENT ON COLUMN skill.leaderboard.answered IS
'The share of the office''s scored questions that it answered, since it began. NULL without ids.';

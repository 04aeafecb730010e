CREATE OR REPLACE VIEW skill._scored_by AS
SELECT DISTINCT scored_by FROM skill._leaderboard
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill._scored_by IS 'The keys of the policy behind the stored leaderboard, if any.';

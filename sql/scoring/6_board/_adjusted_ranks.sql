CREATE OR REPLACE VIEW skill._adjusted_ranks AS
SELECT
    forecaster,
    linked_to AS comparison_group,
    adjusted_rank AS rank,
    answered
FROM skill._leaderboard
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill._adjusted_ranks IS
'The stored ranks on equal terms, each with the group that it holds in.';

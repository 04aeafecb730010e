CREATE OR REPLACE VIEW skill.published_score AS
WITH scores AS (
    SELECT
        *,
        array_position('{published,everyone_equally}', ensemble) AS place,
        max(n * time_covered) OVER (PARTITION BY ensemble) AS most
    FROM skill._published_scores()
)

SELECT DISTINCT ON (place)
    ensemble,
    forecaster,
    n,
    brier,
    reference_brier,
    skill,
    time_covered
FROM scores
-- A source that answered only a few easy questions, or only at the end, is not the best.
WHERE n * time_covered >= 0.9 * most
ORDER BY place, brier, forecaster COLLATE "C";

COMMENT ON VIEW skill.published_score IS
'skill.published, scored as a source is under the policy''s forecast, and its two rivals. Live.';
COMMENT ON COLUMN skill.published_score.ensemble IS
'published; everyone_equally, the mean of all sources but references; or best_in_hindsight.';
COMMENT ON COLUMN skill.published_score.forecaster IS
'The best source, among those that covered at least 90% as much as the most active.';
COMMENT ON COLUMN skill.published_score.n IS
'The questions on which a published figure counts; for the best source, those that it answered.';
COMMENT ON COLUMN skill.published_score.brier IS 'The mean loss, as on the leaderboard.';
COMMENT ON COLUMN skill.published_score.reference_brier IS 'That of those questions'' base rate.';
COMMENT ON COLUMN skill.published_score.skill IS 'As on the leaderboard.';
COMMENT ON COLUMN skill.published_score.time_covered IS 'As on the leaderboard.';

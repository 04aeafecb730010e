CREATE OR REPLACE VIEW skill.published_score AS
SELECT
    ensemble,
    forecaster,
    n,
    brier,
    reference_brier,
    skill,
    time_covered,
    difference,
    difference_low,
    difference_high
FROM skill._published_scores()
ORDER BY array_position('{published,everyone_equally}', ensemble);

COMMENT ON VIEW skill.published_score IS
'skill.published, scored as a source is under the policy''s forecast, and its two rivals. Live.';
COMMENT ON COLUMN skill.published_score.ensemble IS
'published; everyone_equally, the mean of all sources but references; or best_in_hindsight.';
COMMENT ON COLUMN skill.published_score.forecaster IS
'The source with the lowest Brier, if each takes the mean of everyone where it is silent. One with
the policy''s min_questions goes before one with fewer.';
COMMENT ON COLUMN skill.published_score.n IS
'The questions on which a published figure counts; for a rival, those that it also answered.';
COMMENT ON COLUMN skill.published_score.brier IS 'The mean loss, as on the leaderboard.';
COMMENT ON COLUMN skill.published_score.reference_brier IS 'That of those questions'' base rate.';
COMMENT ON COLUMN skill.published_score.skill IS 'As on the leaderboard.';
COMMENT ON COLUMN skill.published_score.time_covered IS 'As on the leaderboard.';
COMMENT ON COLUMN skill.published_score.difference IS
'The published Brier less this rival''s, while both stood.
Below 0, the published figure did better.';
COMMENT ON COLUMN skill.published_score.difference_low IS
'Lower bound of its interval, which allows for days and events; NULL on too few questions.';
COMMENT ON COLUMN skill.published_score.difference_high IS 'Upper bound of that interval.';

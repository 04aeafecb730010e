CREATE OR REPLACE VIEW skill.skill_by_topic AS
SELECT
    forecaster,
    topic,
    count(*) AS n,
    sum(time_covered * outcome::integer) / sum(time_covered) FILTER (WHERE outcome IS NOT NULL)
        AS base_rate,
    sum(time_covered * loss) / sum(time_covered) AS brier,
    skill.skill_score(sum(ranked_loss), sum(ranked_reference)) AS skill
FROM skill._scored(apart_by => 'topic')
WHERE skill._require('skill by topic', 'topic')
GROUP BY forecaster, topic;

COMMENT ON VIEW skill.skill_by_topic IS
'Every source on every topic, as skill.leaderboard_for would score it, with no minimum. Live.';
COMMENT ON COLUMN skill.skill_by_topic.forecaster IS 'The source.';
COMMENT ON COLUMN skill.skill_by_topic.topic IS 'The topic; NULL gathers questions without one.';
COMMENT ON COLUMN skill.skill_by_topic.n IS 'Scored questions.';
COMMENT ON COLUMN skill.skill_by_topic.base_rate IS 'As in skill.leaderboard.';
COMMENT ON COLUMN skill.skill_by_topic.brier IS 'Mean (probability - outcome)^2 in covered time.';
COMMENT ON COLUMN skill.skill_by_topic.skill IS 'Against the policy''s reference on this topic.';

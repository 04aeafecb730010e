CREATE OR REPLACE VIEW skill.skill_by_topic AS
WITH topics AS (
    SELECT
        forecaster,
        topic,
        count(*) AS n,
        count(outcome) AS yes_or_no,
        count(*) FILTER (WHERE outcome) AS yes,
        sum(loss) AS loss,
        sum(gap) FILTER (WHERE outcome IS NOT NULL) AS gap,
        sum(gap * outcome::integer) AS gap_on_yes,
        sum(reference_loss) AS given_loss
    FROM skill._ranked_rows(apart_by => 'topic')
    GROUP BY forecaster, topic
),

rated AS (
    SELECT
        *,
        skill._reference_rate(
            (SELECT p.reference FROM skill._amended_policy('{}') AS p),
            yes_or_no, yes, sum(yes_or_no) OVER pool, sum(yes) OVER pool
        ) AS rate
    FROM topics
    WINDOW pool AS (PARTITION BY topic)
)

SELECT
    forecaster,
    topic,
    n,
    yes::float8 / nullif(yes_or_no, 0) AS base_rate,
    skill._ranked_loss(loss, gap, gap_on_yes, rate) / n AS brier,
    skill.skill_score(
        skill._ranked_loss(loss, gap, gap_on_yes, rate),
        skill._reference_loss(yes_or_no, yes, rate, given_loss)
    ) AS skill
FROM rated
WHERE skill._require('skill by topic', 'topic');

COMMENT ON VIEW skill.skill_by_topic IS
'Every source on every topic, as skill.leaderboard_for would score it, with no minimum. Live.';
COMMENT ON COLUMN skill.skill_by_topic.forecaster IS 'The source.';
COMMENT ON COLUMN skill.skill_by_topic.topic IS 'The topic; NULL gathers questions without one.';
COMMENT ON COLUMN skill.skill_by_topic.n IS 'Scored questions.';
COMMENT ON COLUMN skill.skill_by_topic.base_rate IS 'The share of YES among the yes/no ones.';
COMMENT ON COLUMN skill.skill_by_topic.brier IS 'Mean (probability - outcome)^2.';
COMMENT ON COLUMN skill.skill_by_topic.skill IS 'Against the policy''s reference on this topic.';

CREATE OR REPLACE VIEW skill.published_score AS
WITH answers AS (
    SELECT
        ensemble,
        forecaster,
        (choice).family AS family,
        (choice).options AS options,
        count(*) AS n,
        sum(loss) AS loss,
        sum(1 - time_covered) AS gap
    FROM skill._published_losses()
    GROUP BY ensemble, forecaster, outcome, (choice).family, (choice).options, (choice).answer
),

-- Yes and no are one more family, which always has enough questions.
referenced AS (
    SELECT
        *,
        skill._base_rate_loss(
            n, sum(n) OVER own, sum(n * n) OVER own, options,
            options IS NULL OR sum(n) OVER own >= (SELECT p.min_questions FROM skill.policy AS p)
        ) AS on_each
    FROM answers
    WINDOW own AS (PARTITION BY ensemble, forecaster, family)
),

scores AS (
    SELECT
        ensemble,
        forecaster,
        sum(n)::bigint AS n,
        sum(gap) AS gap,
        sum(loss + gap * on_each) / sum(n) AS brier,
        sum(n * on_each) / sum(n) AS reference_brier,
        array_position('{published,everyone_equally,best_in_hindsight}', ensemble) AS place,
        max(sum(n)) OVER (PARTITION BY ensemble) AS most
    FROM referenced
    GROUP BY ensemble, forecaster
)

SELECT DISTINCT ON (place)
    ensemble,
    forecaster,
    n,
    brier,
    reference_brier,
    skill.skill_score(brier, reference_brier) AS skill,
    1 - gap / n AS time_covered
FROM scores
-- A source that answered only a few easy questions is not the best.
WHERE n >= 0.9 * most
ORDER BY place, brier, forecaster COLLATE "C";

COMMENT ON VIEW skill.published_score IS
'skill.published, scored as a source is under the policy''s forecast, and its two rivals. Live.';
COMMENT ON COLUMN skill.published_score.ensemble IS
'published; everyone_equally, the mean of all sources but references; or best_in_hindsight.';
COMMENT ON COLUMN skill.published_score.forecaster IS
'The best source, among those with at least 90% as many of these questions as the most active.';
COMMENT ON COLUMN skill.published_score.n IS
'The questions on which a published figure counts; for the best source, those that it answered.';
COMMENT ON COLUMN skill.published_score.brier IS 'The mean loss, as on the leaderboard.';
COMMENT ON COLUMN skill.published_score.reference_brier IS 'That of those questions'' base rate.';
COMMENT ON COLUMN skill.published_score.skill IS '1 - brier / reference_brier.';
COMMENT ON COLUMN skill.published_score.time_covered IS
'The mean share of a question''s life for which a forecast stood; 1 unless under "average".';

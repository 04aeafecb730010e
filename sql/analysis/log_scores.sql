CREATE OR REPLACE VIEW skill.log_scores AS
WITH answers AS (
    SELECT
        forecaster,
        options,
        count(*) FILTER (WHERE fate = 'scored') AS n,
        sum(share * skill.log_loss(probability, outcome IS NOT FALSE)) AS covered_loss,
        sum(share) AS covered,
        sum(weight) AS weight,
        count(*) FILTER (
            WHERE skill.log_loss(probability, outcome IS NOT FALSE) = skill.log_loss(0, TRUE)
        ) AS clipped
    FROM skill._spans()
    WHERE share > 0
    GROUP BY forecaster, options, outcome, winner
),

referenced AS (
    SELECT
        *,
        skill.log_loss(CASE
            WHEN sum(n) OVER own < (SELECT p.min_questions FROM skill.policy AS p)
                AND options IS NOT NULL THEN 1 / cardinality(options)::float8
            ELSE weight / sum(weight) OVER own
        END, TRUE) AS on_each
    FROM answers
    WINDOW own AS (PARTITION BY forecaster, options)
),

means AS (
    SELECT
        forecaster,
        sum(n)::bigint AS n,
        sum(covered_loss + (n - covered) * on_each) / sum(n) AS log_loss,
        sum(n * on_each) / sum(n) AS reference_log_loss,
        sum(clipped)::bigint AS clipped
    FROM referenced
    GROUP BY forecaster
)

SELECT
    forecaster,
    n,
    log_loss,
    reference_log_loss,
    skill.skill_score(log_loss, reference_log_loss) AS log_skill,
    clipped
FROM means
ORDER BY log_skill DESC NULLS LAST, forecaster COLLATE "C" ASC;

COMMENT ON VIEW skill.log_scores IS 'Every source by the log score. No verdict uses it. Live.';
COMMENT ON COLUMN skill.log_scores.forecaster IS 'The source.';
COMMENT ON COLUMN skill.log_scores.n IS 'Scored questions.';
COMMENT ON COLUMN skill.log_scores.log_loss IS
'The mean of skill.log_loss. Lower is better. Time that is not covered scores as the reference.';
COMMENT ON COLUMN skill.log_scores.reference_log_loss IS
'The same for the source''s own base rate, whatever the policy''s reference.';
COMMENT ON COLUMN skill.log_scores.log_skill IS '1 - log_loss / reference_log_loss.';
COMMENT ON COLUMN skill.log_scores.clipped IS 'Forecasts that gave what happened 1e-6 or less.';

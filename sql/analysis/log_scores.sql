CREATE OR REPLACE VIEW skill.log_scores AS
WITH answers AS (
    SELECT
        forecaster,
        result,
        (
            family, result, cardinality(options), is_catch_all, sum(share),
            count(*) FILTER (WHERE is_last)
        )::skill._outcome_sums AS own,
        count(*) FILTER (WHERE is_last) AS n,
        sum(share * skill.log_loss(probability, outcome IS NOT FALSE)) AS covered_loss,
        sum(share) AS covered,
        sum(weight * greatest(open_share, stands_until)) FILTER (WHERE is_last) AS with_silence,
        count(*) FILTER (
            WHERE skill.log_loss(probability, outcome IS NOT FALSE) = skill.log_loss(0, TRUE)
        ) AS clipped
    FROM skill._answer_spans()
    WHERE share > 0
    GROUP BY forecaster, family, result, options, is_catch_all
),

pools AS (
    SELECT
        forecaster,
        array_agg(own) AS pool,
        (SELECT p.min_questions FROM skill.policy AS p) AS min_questions
    FROM answers
    GROUP BY forecaster
),

referenced AS (
    SELECT
        a.*,
        skill.log_loss(r.chance, TRUE) AS on_each
    FROM pools AS p
    CROSS JOIN skill._base_rates(p.pool, p.min_questions) AS r
    INNER JOIN answers AS a ON p.forecaster = a.forecaster AND r.result = a.result
),

means AS (
    SELECT
        forecaster,
        sum(n)::bigint AS n,
        sum(covered_loss) / sum(covered) AS log_loss,
        sum(covered * on_each) / sum(covered) AS reference_log_loss,
        skill.skill_score(
            sum(covered_loss + (with_silence - covered) * on_each), sum(with_silence * on_each)
        ) AS log_skill,
        sum(clipped)::bigint AS clipped
    FROM referenced
    GROUP BY forecaster
)

SELECT
    forecaster,
    n,
    log_loss,
    reference_log_loss,
    log_skill,
    clipped
FROM means
ORDER BY log_skill DESC NULLS LAST, forecaster COLLATE "C" ASC;

COMMENT ON VIEW skill.log_scores IS 'Every source by the log score. No verdict uses it. Live.';
COMMENT ON COLUMN skill.log_scores.forecaster IS 'The source.';
COMMENT ON COLUMN skill.log_scores.n IS 'Scored questions.';
COMMENT ON COLUMN skill.log_scores.log_loss IS
'The mean of skill.log_loss over the time covered. Lower is better.';
COMMENT ON COLUMN skill.log_scores.reference_log_loss IS
'The same for the source''s own base rate, whatever the policy''s reference.';
COMMENT ON COLUMN skill.log_scores.log_skill IS
'1 - log_loss / reference_log_loss, shrunk toward 0 by silent time.';
COMMENT ON COLUMN skill.log_scores.clipped IS 'Forecasts that gave what happened 1e-6 or less.';

CREATE OR REPLACE VIEW skill.log_scores AS
WITH sums AS (
    SELECT
        forecaster,
        count(*) FILTER (WHERE is_last) AS n,
        avg(outcome::integer::float8) FILTER (WHERE is_last) AS base_rate,
        sum(share * skill.log_loss(probability, outcome)) AS covered_loss,
        coalesce(sum(is_last::integer - share) FILTER (WHERE outcome), 0) AS gap_on_yes,
        coalesce(sum(is_last::integer - share) FILTER (WHERE NOT outcome), 0) AS gap_on_no,
        count(*) FILTER (
            WHERE skill.log_loss(probability, outcome) = skill.log_loss(0, TRUE)
        ) AS clipped
    FROM skill._counted()
    GROUP BY forecaster
),

referenced AS (
    SELECT
        *,
        (
            covered_loss + gap_on_yes * skill.log_loss(base_rate, TRUE)
            + gap_on_no * skill.log_loss(base_rate, FALSE)
        ) / n AS log_loss,
        base_rate * skill.log_loss(base_rate, TRUE)
        + (1 - base_rate) * skill.log_loss(base_rate, FALSE) AS reference_log_loss
    FROM sums
)

SELECT
    forecaster,
    n,
    log_loss,
    reference_log_loss,
    skill.skill_score(log_loss, reference_log_loss) AS log_skill,
    clipped
FROM referenced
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

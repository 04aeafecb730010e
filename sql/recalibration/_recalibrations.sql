CREATE OR REPLACE FUNCTION skill._recalibrations(policy skill.policy, sources text[])
RETURNS TABLE (
    forecaster text,
    -- As in skill.recalibration.
    n bigint, slope float8, slope_low float8, slope_high float8, shift float8, diagnosis text,
    recalibrated_skill float8, skill float8, lean float8, lean_low float8, lean_high float8,
    mendable text -- The diagnosis, if a correction is worth a new version.
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH forecasts AS MATERIALIZED (SELECT * FROM skill._corrected(policy, sources)),
    fits AS MATERIALIZED (
        SELECT forecaster, slope, shift
        FROM (
            SELECT forecaster, array_agg(log_odds), array_agg(outcome), array_agg(weight)
            FROM forecasts GROUP BY forecaster
            -- If some probability parts the YESes from the NOs, no slope is steep enough.
            HAVING min(log_odds) FILTER (WHERE outcome = 1)
                    < max(log_odds) FILTER (WHERE outcome = 0)
                AND min(log_odds) FILTER (WHERE outcome = 0)
                    < max(log_odds) FILTER (WHERE outcome = 1)
        ) AS records (forecaster, a, b, c), skill._logistic(a, b, c, 0)
    ),
    answers AS (
        SELECT
            forecaster, min(event) AS event, min(forecast_at) AS forecast_at, min(due_at) AS due_at,
            sum(weight) AS weight, sum(weight * (probability - outcome)) AS excess,
            sum(weight * probability * (1 - probability)) AS doubt,
            sum(share * (
                skill.brier_loss(probability, outcome = 1)
                - skill.brier_loss(corrected, outcome = 1)
            )) AS gain,
            -- The gradient of the fit, and its curvature.
            sum(weight * (outcome - p)) AS by_shift,
            sum(weight * (outcome - p) * log_odds) AS by_slope,
            sum(weight * p * (1 - p)) AS a, sum(weight * p * (1 - p) * log_odds) AS b,
            sum(weight * p * (1 - p) * log_odds ^ 2) AS c
        FROM (
            SELECT
                *, CASE WHEN slope IS NOT NULL THEN skill._chance(shift + slope * log_odds) END AS p
            FROM forecasts LEFT JOIN fits USING (forecaster) OFFSET 0
        ) AS fitted
        GROUP BY forecaster, number, copy
    ),
    -- Each error is the larger of the model's, and that from how questions, days or events differ.
    errors AS (
        SELECT
            forecaster, count(*) AS n, sum(gain) AS gain, sum(excess) / sum(weight) AS lean,
            sqrt(sum(doubt)) / sum(weight) AS lean_error,
            skill._spread(
                array_agg(excess), array_agg(weight), sum(excess) / sum(weight), sum(weight),
                sum(weight), array_agg(forecast_at), array_agg(due_at), array_agg(event)
            ) AS lean_spread,
            sqrt(sum(a) / information) AS slope_error,
            skill._spread(
                array_agg(by_slope), array_agg(by_shift), sum(b) / sum(a), information / sum(a),
                sum(weight), array_agg(forecast_at), array_agg(due_at), array_agg(event)
            ) AS slope_spread
        FROM answers INNER JOIN (
            SELECT forecaster, nullif(greatest(sum(a) * sum(c) - sum(b) ^ 2, 0), 0) AS information
            FROM answers GROUP BY forecaster
        ) AS curvatures USING (forecaster)
        GROUP BY forecaster, information
    ),
    scores AS (
        SELECT forecaster, sum(ranked_loss) AS loss, sum(ranked_reference) AS reference
        FROM skill._scored(policy, sources => sources, apart_by => 'fresh') WHERE part::boolean
        GROUP BY forecaster
    )
    SELECT
        forecaster, n, slope, slope - steep, slope + steep, shift, diagnosis, corrected,
        uncorrected, lean, lean - wide, lean + wide,
        CASE WHEN corrected > greatest(uncorrected, 0) + 0.02
            THEN nullif(diagnosis, 'calibrated') END
    FROM errors LEFT JOIN fits USING (forecaster) INNER JOIN scores USING (forecaster),
    LATERAL (
        SELECT
            skill._t_critical(policy.confidence, (slope_spread).df)
            * greatest(slope_error, (slope_spread).error) AS steep,
            -- Lean is a second test of the same source, so it may err only a fifth as often.
            skill._t_critical(1 - (1 - policy.confidence) / 5, (lean_spread).df)
            * greatest(lean_error, (lean_spread).error) AS wide
        OFFSET 0
    ) AS margins,
    LATERAL (
        SELECT
            CASE
                WHEN n < policy.min_questions THEN NULL
                WHEN slope + steep < 0 THEN 'inverted'
                WHEN slope + steep < 1 THEN 'overconfident'
                WHEN slope - steep > 1 THEN 'timid'
                WHEN lean - wide > 0 THEN 'leans_yes'
                WHEN lean + wide < 0 THEN 'leans_no'
                WHEN steep IS NOT NULL THEN 'calibrated'
            END AS diagnosis,
            skill.skill_score(loss - gain, reference) AS corrected,
            skill.skill_score(loss, reference) AS uncorrected
    ) AS found;
END
$$;

COMMENT ON FUNCTION skill._recalibrations IS
'skill.recalibration of each of those sources that has a scored yes/no question.';

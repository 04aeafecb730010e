CREATE OR REPLACE FUNCTION skill._published_losses()
RETURNS TABLE (ensemble text, forecaster text, outcome boolean, loss float8, time_covered float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    ahead interval := policy.lead_days * interval '24 hours';
BEGIN
    IF NOT EXISTS (SELECT FROM skill._published) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    WITH counted AS (
        SELECT
            question_id COLLATE "default", forecaster, skill._flushed(probability) AS probability,
            outcome, opens_at, closes_at, resolved_at, stands_from, stands_until, share
        FROM skill._counted(policy.forecast, policy.lead_days)
        WHERE question_id COLLATE "default" IN (SELECT question_id FROM skill._published)
            AND forecaster NOT IN (SELECT forecaster FROM skill.source WHERE kind = 'reference')
    ),
    questions AS (
        SELECT
            question_id, bool_or(outcome) AS outcome, min(opens_at) AS opens,
            min(closes_at) AS closes,
            least(min(closes_at), min(resolved_at), 'infinity') AS ends
        FROM counted
        GROUP BY question_id
        HAVING bool_or(outcome) = bool_and(outcome)
    ),
    said AS (
        SELECT
            question_id, probability, opens, closes,
            greatest(published_at, opens) AS begins,
            lead(published_at, 1, ends) OVER in_order AS until,
            lag(id) OVER in_order IS NULL AS is_first,
            lead(id) OVER in_order IS NULL AS is_last
        FROM skill._published INNER JOIN questions USING (question_id)
        WHERE published_at < ends
        WINDOW in_order AS (PARTITION BY question_id ORDER BY id)
    ),
    published AS (
        SELECT question_id, probability, share
        FROM said, LATERAL (
            SELECT CASE policy.forecast
                WHEN 'latest' THEN is_last::integer
                WHEN 'first' THEN is_first::integer
                WHEN 'lead' THEN (begins <= closes - ahead AND closes - ahead < until)::integer
                ELSE skill._days_between(begins, until)
                    / nullif(skill._days_between(opens, closes), 0)
            END AS share) AS stood
        WHERE share > 0
    ),
    -- The mean of everyone moves whenever a forecast starts or stops standing.
    everyone AS (
        SELECT
            question_id,
            sum(sum(step * probability)) OVER so_far / nullif(sum(sum(step)) OVER so_far, 0)
                AS probability,
            lead(at) OVER so_far - at AS share
        FROM counted, LATERAL (VALUES (stands_from, 1), (stands_until, -1)) AS event (at, step)
        GROUP BY question_id, at
        WINDOW so_far AS (PARTITION BY question_id ORDER BY at)
    )
    SELECT
        ensemble, forecaster, outcome, sum(share * skill.brier_loss(probability, outcome)),
        least(sum(share), 1)
    FROM (
        SELECT 'published' AS ensemble, NULL AS forecaster, * FROM published
        UNION ALL
        SELECT 'everyone_equally', NULL, * FROM everyone WHERE probability IS NOT NULL
        UNION ALL
        SELECT 'best_in_hindsight', forecaster, question_id, probability, share FROM counted
    ) AS forecasts
    INNER JOIN questions USING (question_id)
    WHERE question_id IN (SELECT question_id FROM published)
    GROUP BY ensemble, forecaster, question_id, outcome;
END
$$;

COMMENT ON FUNCTION skill._published_losses IS
'A row for each question on which a published figure counts: for it, for the mean of everyone, and
for each source. loss is over the time covered alone, as in skill._ranked_rows.';

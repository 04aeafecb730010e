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
    averaged boolean := policy.forecast = 'average';
    ahead interval := policy.lead_days * interval '24 hours';
BEGIN
    IF NOT EXISTS (SELECT FROM skill._published) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    WITH began AS (
        SELECT question_id, min(published_at) AS began FROM skill._published GROUP BY question_id
    ),
    -- As in skill._spans, but a question stays on the record whatever becomes of its sources' rows.
    lives AS (
        SELECT
            began.question_id, began, bool_or(outcome) AS outcome,
            min(opened_at) FILTER (WHERE isfinite(opened_at)) AS opened,
            min(forecast_at) FILTER (WHERE isfinite(forecast_at) AND fault IS NULL) AS answered,
            min(closes_at) FILTER (WHERE isfinite(closes_at)) AS closed,
            min(resolved_at) FILTER (WHERE isfinite(resolved_at)) AS resolved
        FROM skill._resolved AS r
        INNER JOIN began ON began.question_id = r.question_id COLLATE "default"
        GROUP BY began.question_id, began
        HAVING bool_or(outcome) = bool_and(outcome)
    ),
    questions AS (
        SELECT
            question_id, outcome, began,
            coalesce(opened, least(answered, began)) AS opens,
            coalesce(opened, answered) AS opens_for_sources,
            coalesce(closed, resolved) AS closes,
            least(closed, resolved, 'infinity') AS ends
        FROM lives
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
                ELSE skill._share_of(opens, closes, begins, until)
            END AS share) AS stood
        WHERE share > 0
    ),
    -- The rivals start when the record does, so that all three are scored on the same time.
    rivals AS (
        SELECT
            q.question_id, forecaster, skill._flushed(probability) AS probability,
            greatest(early + stands_from * (1 - early), unpublished) AS stands_from,
            early + stands_until * (1 - early) AS stands_until
        FROM skill._counted(policy.forecast, policy.lead_days) AS c
        INNER JOIN (
            SELECT
                question_id,
                CASE WHEN averaged THEN skill._share_of(opens, closes, opens, opens_for_sources)
                    ELSE 0 END AS early,
                CASE WHEN averaged THEN skill._share_of(opens, closes, opens, began)
                    ELSE 0 END AS unpublished
            FROM questions
        ) AS q ON q.question_id = c.question_id COLLATE "default"
        WHERE forecaster NOT IN (SELECT forecaster FROM skill.source WHERE kind = 'reference')
            AND early + stands_until * (1 - early) > unpublished
    ),
    -- The mean of everyone moves whenever a forecast starts or stops standing.
    everyone AS (
        SELECT
            question_id,
            sum(sum(step * probability)) OVER so_far / nullif(sum(sum(step)) OVER so_far, 0)
                AS probability,
            lead(at) OVER so_far - at AS share
        FROM rivals, LATERAL (VALUES (stands_from, 1), (stands_until, -1)) AS event (at, step)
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
        SELECT 'best_in_hindsight', forecaster, question_id, probability, stands_until - stands_from
        FROM rivals
    ) AS forecasts
    INNER JOIN questions USING (question_id)
    WHERE question_id IN (SELECT question_id FROM published)
    GROUP BY ensemble, forecaster, question_id, outcome;
END
$$;

COMMENT ON FUNCTION skill._published_losses IS
'A row for each question on which a published figure counts: for it, for the mean of everyone, and
for each source. loss is over the time covered alone, as in skill._ranked_rows.';

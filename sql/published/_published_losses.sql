CREATE OR REPLACE FUNCTION skill._published_losses()
RETURNS TABLE (
    ensemble text,
    forecaster text,
    outcome boolean,
    choice skill._choice,
    loss float8,
    time_covered float8
)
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
    with_choices boolean := skill._has_choices();
BEGIN
    IF NOT EXISTS (SELECT FROM skill._figures) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    WITH began AS (
        SELECT question_id, min(published_at) AS began FROM skill._figures GROUP BY question_id
    ),
    -- As in skill._spans, but a question stays on the record whatever becomes of its sources' rows.
    lives AS (
        SELECT
            began.question_id, began,
            CASE WHEN NOT bool_or(is_choice) AND bool_or(outcome) = bool_and(outcome)
                THEN bool_or(outcome) END AS outcome,
            (array_agg(choice) FILTER (WHERE is_choice))[1] AS choice,
            min(opened_at) FILTER (WHERE isfinite(opened_at)) AS opened,
            min(forecast_at) FILTER (WHERE isfinite(forecast_at) AND fault IS NULL) AS answered,
            min(closes_at) FILTER (WHERE isfinite(closes_at)) AS closed,
            min(resolved_at) FILTER (WHERE isfinite(resolved_at)) AS resolved
        FROM skill._resolved AS r
        INNER JOIN began ON began.question_id = r.question_id COLLATE "default"
        GROUP BY began.question_id, began
    ),
    questions AS (
        SELECT
            question_id, outcome, choice, began,
            coalesce(opened, least(answered, began)) AS opens,
            coalesce(opened, answered) AS opens_for_sources,
            coalesce(closed, resolved) AS closes,
            least(closed, resolved, 'infinity') AS ends
        FROM lives
        WHERE num_nonnulls(outcome, (choice).winner) <> 0
    ),
    said AS (
        SELECT
            question_id, probability, opens, closes,
            -- A winner that was not named then had no chance.
            CASE WHEN outcome IS NULL THEN jsonb_build_object((choice).winner, 0) || by_option END
                AS by_option,
            greatest(published_at, opens) AS begins,
            lead(published_at, 1, ends) OVER in_order AS until,
            lag(id) OVER in_order IS NULL AS is_first,
            lead(id) OVER in_order IS NULL AS is_last
        FROM skill._figures INNER JOIN questions USING (question_id)
        -- A figure counts only if its question resolved as the kind that it was published as.
        WHERE published_at < ends AND num_nulls(outcome, probability) <> 1
        WINDOW in_order AS (PARTITION BY question_id ORDER BY id)
    ),
    published AS (
        SELECT question_id, probability, by_option, share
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
            q.question_id, option, forecaster, skill._flushed(probability) AS probability,
            greatest(early + stands_from * (1 - early), unpublished) AS stands_from,
            early + stands_until * (1 - early) AS stands_until
        FROM (
            SELECT question_id, NULL AS option, forecaster, probability, stands_from, stands_until
            FROM skill._counted(policy.forecast, policy.lead_days, choices => FALSE)
            UNION ALL
            SELECT question_id, option, forecaster, probability, stands_from, stands_until
            FROM skill._counted_options() WHERE with_choices
        ) AS c
        INNER JOIN (
            SELECT
                question_id,
                CASE WHEN averaged THEN skill._share_of(opens, closes, opens, opens_for_sources)
                    ELSE 0 END AS early,
                CASE WHEN averaged THEN skill._share_of(opens, closes, opens, began)
                    ELSE 0 END AS unpublished
            FROM questions
        ) AS q ON q.question_id = c.question_id COLLATE "default"
        WHERE forecaster NOT IN (SELECT forecaster FROM skill._sources WHERE kind = 'reference')
            AND early + stands_until * (1 - early) > unpublished
    ),
    -- The mean of everyone moves whenever a forecast starts or stops standing.
    everyone AS (
        SELECT
            question_id, option,
            sum(sum(step * probability)) OVER so_far / nullif(sum(sum(step)) OVER so_far, 0)
                AS probability,
            lead(at) OVER so_far - at AS share
        FROM rivals, LATERAL (VALUES (stands_from, 1), (stands_until, -1)) AS event (at, step)
        GROUP BY question_id, option, at
        WINDOW so_far AS (PARTITION BY question_id, option ORDER BY at)
    )
    SELECT
        ensemble, forecaster, outcome, choice,
        sum(share * coalesce(
            skill.brier_loss(probability, outcome),
            skill.brier_loss(probability, option = (choice).winner) / 2)),
        least(sum(share) FILTER (WHERE option IS NOT DISTINCT FROM (choice).winner), 1)
    FROM (
        SELECT
            'published' AS ensemble, NULL AS forecaster, question_id, NULL AS option, probability,
            share
        FROM published WHERE by_option IS NULL
        UNION ALL
        SELECT 'published', NULL, question_id, key, value::float8, share
        FROM published, jsonb_each(by_option) WHERE with_choices
        UNION ALL
        SELECT 'everyone_equally', NULL, * FROM everyone WHERE probability IS NOT NULL
        UNION ALL
        SELECT
            'best_in_hindsight', forecaster, question_id, option, probability,
            stands_until - stands_from
        FROM rivals
    ) AS forecasts
    INNER JOIN questions USING (question_id)
    WHERE question_id IN (SELECT question_id FROM published)
    GROUP BY ensemble, forecaster, question_id, outcome, choice;
END
$$;

COMMENT ON FUNCTION skill._published_losses IS
'A row for each question on which a published figure counts: for it, for the mean of everyone, and
for each source. loss is over the time covered alone, as in skill._ranked_rows.';

CREATE OR REPLACE FUNCTION skill._facts(onlookers text[] DEFAULT '{}')
RETURNS TABLE (
    -- As in skill._fact_store.
    question text, question_id text, topic text, event text, is_choice boolean, is_resolved boolean,
    reason text, outcome boolean, opened_at timestamptz, first_at timestamptz,
    closes_at timestamptz, resolved_at timestamptz, options text[], winner text,
    is_catch_all boolean, ruled_out text[], is_asked_again boolean, weight float8
)
LANGUAGE sql STABLE
AS $$
    -- Forecasts that are alike give one account of their question.
    WITH accounts AS (
        SELECT
            question, question_id, reason, is_sound, is_choice, (choice).options, (choice).winners,
            (choice).ruled_out, forecast_at IS NULL AS is_undated,
            forecaster = ANY (onlookers) AS is_onlooker,
            (TABLE skill._cutoffs_by_source) -> forecaster AS cutoff,
            bool_or(is_open) AS some_open, bool_and(is_open) AS all_open,
            bool_or(outcome) AS some_yes, bool_and(outcome) AS all_yes,
            min(topic COLLATE "C") AS topic, min(event COLLATE "C") AS event,
            min(question_weight) AS weight,
            min(coalesce(forecast_at, 'infinity')) AS first_at,
            max(forecast_at) FILTER (WHERE forecast_at < answered_at) AS last_at,
            min(opened_at) AS opened_at, min(closes_at) AS closes_at,
            min(answered_at) AS answered_at,
            min(resolved_at) FILTER (WHERE NOT is_open) AS resolved_at
        FROM skill._forecasts
        WHERE reason IS DISTINCT FROM 'other_status'
        GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    ),
    -- One sound choice makes it a choice question.
    kinds AS (
        SELECT *, bool_or(is_choice AND is_sound) OVER same OR bool_and(is_choice) OVER same
            AS has_options
        FROM accounts WINDOW same AS (PARTITION BY question, question_id)
    ),
    -- Each fact comes from the sound rows, and from the others only where those give none. The
    -- earliest time counts. That of a void row, or of a ruled-out option, is a last resort.
    dated AS (
        SELECT
            *,
            coalesce(min(closes_at) FILTER (WHERE is_sound) OVER same, min(closes_at) OVER same)
                AS closes,
            coalesce(
                min(answered_at) FILTER (WHERE is_sound) OVER same, min(answered_at) OVER same,
                min(resolved_at) FILTER (WHERE is_sound) OVER same, min(resolved_at) OVER same
            ) AS resolves,
            is_sound OR NOT bool_or(is_sound AND num_nonnulls(some_yes, winners) > 0) OVER same
                AS tells_outcome
        FROM kinds WHERE is_choice = has_options
        WINDOW same AS (PARTITION BY question, question_id)
    ),
    facts AS (
        SELECT
            question, question_id, bool_or(is_choice) AS is_choice, min(closes) AS closes_at,
            min(resolves) AS resolved_at,
            coalesce(min(topic) FILTER (WHERE is_sound), min(topic)) AS topic,
            coalesce(min(event) FILTER (WHERE is_sound), min(event)) AS event,
            coalesce(min(weight) FILTER (WHERE is_sound), min(weight), 1) AS weight,
            coalesce(min(opened_at) FILTER (WHERE is_sound), min(opened_at)) AS opened_at,
            nullif(coalesce(
                min(first_at) FILTER (WHERE can_count AND NOT is_onlooker),
                min(first_at) FILTER (WHERE can_count),
                min(first_at) FILTER (WHERE reason IS NULL)
            ), 'infinity') AS first_at,
            bool_or(some_open) AS some_open, bool_and(all_open) AS all_open,
            bool_or(some_yes) FILTER (WHERE tells_outcome) AS some_yes,
            bool_and(all_yes) FILTER (WHERE tells_outcome) AS all_yes,
            bool_or(reason = 'void') AS is_void,
            bool_or(last_at >= resolves AND is_sound) IS TRUE AS is_asked_again,
            skill._choice_facts(array_agg(
                (options, winners, ruled_out, reason, is_in_time, tells_outcome)
                    ::skill._choice_account
            ) FILTER (WHERE is_choice)) AS choice
        FROM dated,
            LATERAL (
                SELECT is_undated OR skill._late_reason(first_at, resolves, closes) IS NULL
            ) AS timed (is_in_time),
            LATERAL (
                SELECT reason IS NULL AND is_in_time
                    AND NOT skill._could_know(to_timestamp(cutoff::float8), resolves)
            ) AS judged (can_count)
        GROUP BY question, question_id
    )
    SELECT
        question, question_id, topic, event, is_choice,
        -- An option that is ruled out leaves its question open.
        CASE WHEN is_choice THEN (choice).winner IS NOT NULL OR NOT some_open ELSE NOT all_open END,
        CASE
            WHEN (choice).reason IS NOT NULL THEN (choice).reason
            WHEN some_yes <> all_yes THEN 'conflicting_outcome'
            WHEN some_yes IS NULL AND NOT is_choice
                THEN CASE WHEN is_void THEN 'void' ELSE 'bad_outcome' END
            WHEN weight = 0 THEN 'zero_weight'
            WHEN weight NOT BETWEEN 1e-6 AND 1e6 THEN 'bad_weight'
        END,
        CASE WHEN some_yes = all_yes THEN some_yes END, opened_at, first_at, closes_at, resolved_at,
        (choice).options, (choice).winner, (choice).is_catch_all, (choice).ruled_out,
        is_asked_again, CASE WHEN weight BETWEEN 1e-6 AND 1e6 THEN weight ELSE 1 END
    FROM facts
$$;

COMMENT ON FUNCTION skill._facts IS
'One row for each question, with the one truth that all of its forecasts are held to. An onlooker
opens a question only if nobody else answers it.';

CREATE OR REPLACE FUNCTION skill._admitted(questions skill._question[], wanted text[])
RETURNS TABLE (
    forecaster text,
    copy bigint, -- Tells apart rows that have no question.
    reason text, -- Why it cannot count under any rule, or NULL.
    loss float8,
    probability float8,
    chances float8[],
    forecast_at timestamptz,
    withdrawn_at timestamptz, -- If that was before its question ended.
    version_ends float8,
    row_serial numeric,
    row_label text,
    host_rows integer,
    forecast skill._forecasts,
    -- Of its question.
    fingerprint bigint, number integer, rule text, opens float8, closes float8, ends float8,
    lead_time float8
)
LANGUAGE sql STABLE
AS $$
    SELECT
        forecaster, copy,
        CASE
            WHEN f.reason = 'other_status' THEN f.reason
            WHEN f.is_choice <> q.is_choice THEN coalesce(f.reason, 'no_option')
            WHEN q.is_resolved IS NOT TRUE THEN 'open'
            WHEN cardinality(options) = 1 AND (choice).options = options
                AND f.question_id IS NOT NULL THEN 'one_option'
            WHEN f.reason IS NOT NULL THEN f.reason
            WHEN q.reason IS NOT NULL THEN q.reason
            WHEN has_percent_sources AND forecaster = ANY ((SELECT skill._mostly_percent())::text[])
                THEN 'percent_scale'
            WHEN forecast_at IS NULL AND opens IS NOT NULL THEN 'no_time'
            WHEN late IS NOT NULL THEN late
            WHEN skill._could_know(
                to_timestamp(((TABLE skill._cutoffs_by_source) -> forecaster)::float8),
                q.resolved_at
            ) THEN 'before_cutoff'
            WHEN NOT is_due THEN 'not_yet_due'
        END,
        CASE WHEN is_choice_to_score THEN scored.loss
            WHEN f.reason IS NULL THEN skill.brier_loss(f.probability, q.outcome) END,
        CASE WHEN is_choice_to_score THEN scored.probability ELSE skill._flushed(f.probability) END,
        CASE WHEN is_choice_to_score THEN scored.chances END,
        forecast_at, CASE WHEN date_part('epoch', withdrawn_at) < ends THEN withdrawn_at END,
        (version_ends -> forecaster)::float8, row_serial, row_label,
        coalesce(cardinality((choice).outcomes), 1), forecast,
        q.fingerprint, number, rule, opens, closes, ends, lead_time
    FROM (
        SELECT *, f AS forecast, NULL::bigint AS copy FROM skill._forecasts AS f
        WHERE question_id = ANY (wanted)
        UNION ALL
        SELECT *, f, row_number() OVER () FROM skill._forecasts AS f
        WHERE question_id IS NULL AND question = ANY (wanted)
            AND (SELECT bool_or((facts).question_id IS NULL) FROM unnest(questions))
        UNION ALL
        SELECT *, row(f.*)::skill._forecasts, NULL
        -- With OFFSET, the view refuses a restricted role only if the figures are wanted.
        FROM (TABLE skill._published_forecasts OFFSET 0) AS f
        WHERE (SELECT bool_or(has_figures) FROM unnest(questions))
    ) AS f
    INNER JOIN (
        SELECT
            fingerprint, number, rule, opens, closes, ends, lead_time, is_due, version_ends,
            (facts).question, (facts).is_choice, (facts).is_resolved, (facts).reason,
            (facts).outcome, (facts).options, (facts).winner, (facts).closes_at,
            (facts).resolved_at, (facts).has_percent_sources
        FROM unnest(questions) OFFSET 0
    ) AS q USING (question),
    skill._choice_score(choice, options, winner) AS scored,
    LATERAL (
        SELECT
            skill._late_reason(forecast_at, q.resolved_at, q.closes_at) AS late,
            f.is_choice AND f.reason IS NULL AND winner IS NOT NULL AS is_choice_to_score
    ) AS derived
$$;

COMMENT ON FUNCTION skill._admitted IS
'One row for each forecast on those questions, whose keys are wanted: whether it can count, and its
loss. A published figure is a forecast with no source.';

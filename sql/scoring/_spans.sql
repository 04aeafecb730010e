CREATE OR REPLACE FUNCTION skill._spans(
    forecast text, lead_days integer, choices boolean DEFAULT NULL
)
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    fate text,
    question_key text,
    stands_from float8,
    stands_until float8,
    opens_at timestamptz,
    closes_at timestamptz,
    choice skill._choice
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'forecast', forecast, 'lead_days', lead_days)));
    averaged boolean := policy.forecast = 'average';
    ahead interval := CASE WHEN NOT averaged THEN policy.lead_days * interval '24 hours' END;
BEGIN
    RETURN QUERY
    WITH keyed AS (
        SELECT
            r.*,
            r.forecaster COLLATE "C" AS source,
            coalesce(question_id, gen_random_uuid()::text) COLLATE "C" AS question_key,
            runs.ended AS replaced_at
        FROM skill._resolved AS r
        LEFT JOIN skill._version_runs() AS runs ON runs.forecaster = r.forecaster
        WHERE choices IS NULL OR r.is_choice = choices
    ),
    -- This one sort serves both windows.
    in_order AS (
        SELECT * FROM keyed
        ORDER BY
            question_key, source, forecast_at NULLS FIRST, row_serial, row_label COLLATE "C",
            probability, outcome, resolved_at
    ),
    lives AS (
        SELECT
            *,
            coalesce(
                min(opened_at) FILTER (WHERE isfinite(opened_at)) OVER question,
                min(forecast_at) FILTER (WHERE isfinite(forecast_at) AND fault IS NULL)
                    OVER question) AS opens,
            coalesce(
                min(closes_at) FILTER (WHERE isfinite(closes_at)) OVER question,
                min(resolved_at) FILTER (WHERE isfinite(resolved_at)) OVER question) AS closes,
            min(resolved_at) FILTER (WHERE isfinite(resolved_at)) OVER question AS resolves
        FROM in_order
        WINDOW question AS (PARTITION BY question_key)
    ),
    followed AS (
        SELECT
            *,
            greatest(forecast_at, opens) AS begins,
            least(closes, resolves, replaced_at) AS ends,
            lead(forecast_at) OVER answer AS next_at,
            last_value(outcome) OVER answer AS last_outcome
        FROM lives
        WHERE num_nulls(fault) <> 0
        WINDOW answer AS (
            PARTITION BY question_key, source
            ORDER BY
                forecast_at NULLS FIRST, row_serial, row_label COLLATE "C", probability, outcome,
                resolved_at
            ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
    ),
    fated AS (
        SELECT
            *,
            CASE
                WHEN isfinite(forecast_at) IS NOT TRUE OR closes IS NULL THEN 'no_time'
                WHEN forecast_at >= resolves THEN 'after_resolution'
                WHEN forecast_at >= closes THEN 'after_close'
                WHEN opens >= least(closes, resolves) THEN 'never_open'
                WHEN resolves <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next_at <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced_at <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN averaged AND next_at < ends THEN 'updated'
                ELSE 'scored'
            END AS fate,
            nullif(skill._days_between(opens, closes), 0) AS life
        FROM followed
        OFFSET 0
    )
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability,
        CASE WHEN fate IN ('scored', 'updated') THEN last_outcome ELSE outcome END,
        forecast_at, resolves, fate,
        CASE WHEN averaged THEN question_key END,
        CASE WHEN averaged THEN skill._days_between(opens, begins) / life ELSE 0 END,
        CASE WHEN averaged THEN skill._days_between(opens, least(next_at, ends)) / life ELSE 1 END,
        opens, closes, choice
    FROM fated;
END
$$;

COMMENT ON FUNCTION skill._spans IS
'The rows of skill._faultless under "average" and "lead", which go by when each forecast stood, and
their question''s life.';

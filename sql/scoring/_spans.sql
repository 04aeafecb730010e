CREATE OR REPLACE FUNCTION skill._spans(
    forecast text, lead_days integer, choices boolean, repeated bigint[]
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
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- Two passes follow. Gathering the options costs more than keeping them; reading a row does not.
    WITH gathered AS MATERIALIZED (SELECT * FROM skill._resolved WHERE is_choice),
    keyed AS NOT MATERIALIZED (
        SELECT
            forecaster COLLATE "C" AS source,
            date_part('epoch', forecast_at) AS made,
            NOT is_choice
                AND (question_id IS NULL OR skill._is_alone(forecaster, question_id, repeated))
                AS is_alone,
            *
        FROM (
            SELECT *, FALSE AS is_gathered FROM skill._resolved WHERE NOT is_choice
            UNION ALL
            SELECT *, TRUE FROM gathered
        ) AS either
        WHERE choices IS NULL OR is_gathered = choices
    ),
    lives AS (
        SELECT
            life_key,
            coalesce(
                min(opened_at) FILTER (WHERE isfinite(opened_at)),
                min(forecast_at) FILTER (WHERE isfinite(forecast_at) AND own_fault IS NULL)
            ) AS opens,
            coalesce(
                min(closes_at) FILTER (WHERE isfinite(closes_at)),
                min(resolved_at) FILTER (WHERE isfinite(resolved_at))
            ) AS closes,
            min(resolved_at) FILTER (WHERE isfinite(resolved_at)) AS resolves
        FROM keyed
        GROUP BY life_key
    ),
    -- Turning a time into seconds is dear, so it is done once for each question.
    measured AS (
        SELECT
            *,
            date_part('epoch', opens) AS first_second,
            date_part('epoch', least(closes, resolves)) AS last_second,
            nullif(date_part('epoch', closes) - date_part('epoch', opens), 0) AS seconds
        FROM lives
        -- The fault no_option, asked here so that the sort can run in parallel.
        WHERE jsonb_exists((SELECT skill._first_options()), life_key) IS NOT TRUE
        OFFSET 0
    ),
    followed AS (
        SELECT
            life_key, source, forecast_at, row_serial, row_label, probability, outcome, made,
            question_id, topic, choice,
            NULL::timestamptz AS next_at, NULL::float8 AS next_made, outcome AS last_outcome
        FROM keyed
        WHERE num_nulls(own_fault) <> 0 AND is_alone
        UNION ALL
        SELECT * FROM (
            SELECT
                life_key, source, forecast_at, row_serial, row_label, probability, outcome, made,
                question_id, topic, choice, lead(forecast_at) OVER answer, lead(made) OVER answer,
                last_value(outcome) OVER answer
            FROM keyed
            WHERE num_nulls(own_fault) <> 0 AND NOT is_alone
            WINDOW answer AS (
                PARTITION BY life_key, source
                ORDER BY
                    forecast_at NULLS FIRST, row_serial, row_label COLLATE "C", probability,
                    outcome, resolved_at
                ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
        ) AS in_order
        WHERE NOT skill._all_alone(repeated, choices)
    ),
    versions AS MATERIALIZED (
        SELECT jsonb_object_agg(forecaster, ended) AS ends FROM skill._version_runs()
    ),
    fated AS (
        SELECT
            f.*, opens, closes, resolves,
            CASE
                WHEN isfinite(forecast_at) IS NOT TRUE OR closes IS NULL THEN 'no_time'
                WHEN forecast_at >= resolves THEN 'after_resolution'
                WHEN forecast_at >= closes THEN 'after_close'
                WHEN opens >= closes OR opens >= resolves THEN 'never_open'
                WHEN resolves <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next_at <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced_at <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN ahead IS NULL AND next_at < least(closes, resolves, replaced_at) THEN 'updated'
                ELSE 'scored'
            END AS fate,
            (greatest(made, first_second) - first_second) / seconds AS stands_from,
            (least(next_made, last_second, date_part('epoch', replaced_at)) - first_second)
                / seconds AS stands_until
        FROM followed AS f
        INNER JOIN measured USING (life_key),
        LATERAL (
            SELECT
                CASE forecast WHEN 'lead' THEN lead_days * interval '24 hours' END AS ahead,
                greatest(forecast_at, opens) AS begins,
                ((SELECT ends FROM versions) ->> source)::timestamptz AS replaced_at
        ) AS derived
        OFFSET 0
    )
    SELECT
        row_serial, row_label, source, question_id, topic, probability,
        CASE WHEN fate IN ('scored', 'updated') THEN last_outcome ELSE outcome END,
        forecast_at, resolves, fate,
        CASE forecast WHEN 'average' THEN
            coalesce(question_id, gen_random_uuid()::text) COLLATE "C" END,
        CASE forecast WHEN 'average' THEN stands_from ELSE 0 END,
        CASE forecast WHEN 'average' THEN stands_until ELSE 1 END,
        opens, closes, choice
    FROM fated
$$;

COMMENT ON FUNCTION skill._spans IS
'Resolved rows without a fault, with when each stood and its question''s life, under "average" or
"lead". repeated is as in skill._shortcut.';

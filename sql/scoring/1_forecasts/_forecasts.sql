CREATE OR REPLACE FUNCTION skill._forecasts(with_published boolean DEFAULT FALSE)
RETURNS TABLE (
    question text, -- Never NULL. The same for all forecasts that share one truth.
    question_id text,
    forecaster text,
    forecast_at timestamptz,
    withdrawn_at timestamptz,
    probability float8,
    fault text, -- What is wrong with it, whatever its question's other forecasts say.
    row_serial numeric,
    row_label text,
    status text,
    -- Its own account of its question.
    is_open boolean, -- NULL for a status that is neither open nor resolved.
    outcome boolean,
    topic text,
    event text,
    opened_at timestamptz,
    closes_at timestamptz,
    answered_at timestamptz, -- Its resolved_at, if it tells the answer.
    resolved_at timestamptz,
    -- As in skill._choice_forecasts; NULL for yes or no.
    options text[],
    probabilities float8[],
    outcomes boolean[],
    row_keys text[],
    total float8,
    squares float8,
    winners text[],
    ruled_out text[],
    made float8, -- In seconds. Without a time, it comes before all others.
    unknown_from timestamptz -- Its source's knowledge cutoff.
)
LANGUAGE sql STABLE
AS $$
    SELECT
        f.*,
        coalesce(date_part('epoch', forecast_at), '-infinity') AS made,
        ((
            SELECT jsonb_object_agg(forecaster, unknown_from) FROM skill._cutoffs()
            WHERE skill._bound('resolved_at') IS NOT NULL
        ) ->> f.forecaster)::timestamptz AS unknown_from
    FROM (
        SELECT
            -- Without a question, a row's own account is all the truth that there is.
            coalesce(question_id, chr(1) || row(
                is_open, outcome, topic, timezone('UTC', opened_at), timezone('UTC', forecast_at),
                timezone('UTC', closes_at), timezone('UTC', resolved_at), event
            )::text) AS question,
            question_id, forecaster, forecast_at, withdrawn_at, probability,
            CASE WHEN is_resolved OR is_open THEN coalesce(
                skill._own_fault(forecaster, is_void, probability, outcome IS NOT NULL OR is_open),
                CASE WHEN withdrawn_at <= forecast_at THEN 'withdrawn' END)
            ELSE 'other_status' END AS fault,
            row_serial, row_label, status,
            CASE WHEN is_resolved THEN FALSE WHEN is_open THEN TRUE END AS is_open,
            CASE WHEN NOT is_void AND (is_resolved OR is_open IS NOT TRUE) THEN outcome END,
            topic, event, opened_at, closes_at,
            CASE WHEN is_resolved AND NOT is_void THEN resolved_at END AS answered_at, resolved_at,
            NULL::text[], NULL::float8[], NULL::boolean[], NULL::text[], NULL::float8, NULL::float8,
            NULL::text[], NULL::text[]
        FROM skill._host_rows()
        WHERE (is_choice AND (is_open OR is_resolved)) IS NOT TRUE
        UNION ALL
        SELECT * FROM skill._choice_forecasts
        UNION ALL
        SELECT * FROM skill._published_forecasts WHERE with_published
    ) AS f
$$;

COMMENT ON FUNCTION skill._forecasts IS
'One row for each forecast, open or not: a host row, or the rows of a choice''s options.';

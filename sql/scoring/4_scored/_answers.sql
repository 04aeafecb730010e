CREATE OR REPLACE FUNCTION skill._answers(
    policy skill.policy DEFAULT NULL, published boolean DEFAULT FALSE
)
RETURNS TABLE (
    forecaster text,
    -- Of the forecasts that count; NULL with none. The means are weighted by share.
    loss float8,
    probability float8,
    time_covered float8,
    time_silent float8, -- In which its question was open, and none stood.
    forecast_at timestamptz,
    updates bigint,
    row_serial numeric,
    row_label text,
    -- Of all its forecasts.
    first_at timestamptz,
    fates text[],
    stood bytea,
    tail float8,
    -- Of the question.
    number integer,
    question_id text,
    topic text,
    outcome boolean,
    options text[],
    winner text,
    is_catch_all boolean,
    resolved_at timestamptz,
    due_at timestamptz
)
LANGUAGE sql STABLE
AS $$
    SELECT
        forecaster COLLATE "C",
        sum(share * loss) / sum(share),
        sum(share * probability) / sum(share),
        CASE WHEN sum(share) > 1 - 1e-12 THEN 1 ELSE sum(share) END,
        CASE WHEN max(greatest(open_until, stands_until)) - sum(share) < 1e-12 THEN 0
            ELSE max(greatest(open_until, stands_until)) - sum(share) END,
        min(forecast_at) FILTER (WHERE share > 0),
        sum(host_rows) FILTER (WHERE share > 0),
        min(row_serial) FILTER (WHERE fate = 'scored'),
        min(row_label) FILTER (WHERE fate = 'scored'),
        min(forecast_at) FILTER (WHERE fate <> 'other_status'),
        array_agg(fate) FILTER (WHERE share IS NULL),
        string_agg(CASE
            WHEN chances IS NULL
                THEN skill._packed_forecast(number, 1, made, withdrawn_at, probability)
            ELSE (
                SELECT string_agg(
                    skill._packed_forecast(number, place, made, withdrawn_at, chance), '')
                FROM unnest(chances) WITH ORDINALITY AS option (chance, place))
        END, '') FILTER (WHERE stood),
        max(tail), number, min(question_id), min(topic), outcome, options, winner,
        bool_or(is_catch_all), min(resolved_at), min(due_at)
    FROM (
        SELECT * FROM skill._spans(policy) WHERE NOT published
        UNION ALL
        SELECT * FROM skill._published_spans() WHERE published
    ) AS spans,
    -- Those without a time share out the first second of 1970, as they do their question.
    LATERAL (SELECT coalesce(forecast_at, to_timestamp(coalesce(stands_from, 0)))) AS dated (made)
    GROUP BY 1, options, outcome, winner, number, copy
$$;

COMMENT ON FUNCTION skill._answers IS
'One row for each source and question that it has forecast. fates are those of the forecasts that do
not count, and stood has those that an ensemble could have used, packed for its fit.';

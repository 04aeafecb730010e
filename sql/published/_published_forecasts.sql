CREATE OR REPLACE VIEW skill._published_forecasts AS
SELECT
    f.question_id AS question,
    f.question_id,
    NULL::text AS forecaster,
    f.published_at AS forecast_at,
    NULL::timestamptz AS withdrawn_at,
    f.probability,
    NULL::text AS reason,
    TRUE AS is_sound,
    f.id::numeric AS row_serial,
    NULL::text AS row_label,
    TRUE AS is_open,
    NULL::boolean AS outcome,
    NULL::text AS topic,
    NULL::text AS event,
    NULL::float8 AS question_weight,
    NULL::timestamptz AS opened_at,
    NULL::timestamptz AS closes_at,
    NULL::timestamptz AS answered_at,
    NULL::timestamptz AS resolved_at,
    f.by_option IS NOT NULL AS is_choice,
    (
        SELECT (
            array_agg(said.key), array_agg(p), sum(p), sum(p * p), NULL, NULL, NULL, NULL
        )::skill._choice
        FROM jsonb_each_text(f.by_option) AS said, skill._flushed(said.value::float8) AS p
    ) AS choice
FROM skill._figures AS f;

COMMENT ON VIEW skill._published_forecasts IS
'The published figures in the form of skill._forecasts. No other forecast counts without a source.';

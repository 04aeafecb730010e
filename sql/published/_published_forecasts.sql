CREATE OR REPLACE VIEW skill._published_forecasts AS
SELECT
    CASE WHEN f.by_option IS NULL THEN f.question_id ELSE chr(2) || f.question_id END AS question,
    f.question_id,
    '' AS forecaster,
    f.published_at AS forecast_at,
    NULL::timestamptz AS withdrawn_at,
    f.probability,
    NULL::text AS fault,
    f.id::numeric AS row_serial,
    NULL::text AS row_label,
    NULL::text AS status,
    TRUE AS is_open,
    NULL::boolean AS outcome,
    NULL::text AS topic,
    NULL::text AS event,
    NULL::timestamptz AS opened_at,
    NULL::timestamptz AS closes_at,
    NULL::timestamptz AS answered_at,
    NULL::timestamptz AS resolved_at,
    choice.options,
    choice.probabilities,
    NULL::boolean[] AS outcomes,
    NULL::text[] AS row_keys,
    choice.total,
    choice.squares,
    NULL::text[] AS winners,
    NULL::text[] AS ruled_out
FROM skill._figures AS f,
    LATERAL (
        SELECT
            array_agg(said.key) AS options,
            array_agg(p) AS probabilities,
            sum(p) AS total,
            sum(p * p) AS squares
        FROM jsonb_each_text(f.by_option) AS said, skill._flushed(said.value::float8) AS p
    ) AS choice;

COMMENT ON VIEW skill._published_forecasts IS
'The published figures as open forecasts, in the form of skill._forecasts. Their source has the
empty name, which no other can.';

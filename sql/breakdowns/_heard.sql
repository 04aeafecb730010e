CREATE OR REPLACE FUNCTION skill._heard(
    questions text[] DEFAULT NULL, since timestamptz DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    version text,
    question_id text,
    option text,
    probability float8,
    forecast_at timestamptz,
    day date,
    row_serial numeric,
    row_label text,
    is_last boolean
)
LANGUAGE sql STABLE
AS $$
    WITH heard AS (
        SELECT
            coalesce(
                (SELECT jsonb_object_agg(v.forecaster, v.newest) FROM skill._versions AS v)
                ->> forecaster, forecaster) COLLATE "C" AS newest,
            question_id COLLATE "C" AS question, row_label COLLATE "C" AS label, forecaster, option,
            probability, forecast_at, row_serial
        FROM skill._rows
        WHERE (questions IS NULL OR question_id = ANY (questions)
                OR question_id IS NULL AND forecast_at >= since)
            AND is_sound AND forecast_at IS NOT NULL AND NOT skill._is_future(forecast_at)
            AND skill._late_reason(forecast_at, resolved_at, closes_at) IS NULL
            AND (forecast_at < ((
                SELECT jsonb_object_agg(r.forecaster, r.succeeded) FROM skill._version_runs() AS r
            ) ->> forecaster)::timestamptz) IS NOT FALSE
            AND forecaster <> ALL (ARRAY(
                SELECT s.forecaster FROM skill._sources AS s WHERE s.kind = 'reference'))
    ),
    followed AS (
        SELECT
            *, min(option COLLATE "C") OVER (PARTITION BY question) AS first_option,
            lead(question) OVER (
                PARTITION BY question, newest, option
                ORDER BY forecast_at, row_serial, label, probability) IS NULL AS is_last
        FROM heard
    )
    SELECT
        newest, forecaster, question, option, skill._flushed(probability), forecast_at,
        timezone('UTC', forecast_at)::date, row_serial, label, is_last
    FROM followed
    WHERE option IS NULL OR option = first_option AND question IS NOT NULL
$$;

COMMENT ON FUNCTION skill._heard IS
'Every dated forecast that could be published, open or resolved, but for those of references; or
those on some questions, and since a time those without one. A source''s versions are one
forecaster, and each is heard until the next begins. Of a choice question, one option is heard.';

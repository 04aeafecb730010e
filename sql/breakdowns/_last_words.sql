CREATE OR REPLACE FUNCTION skill._last_words(
    since timestamptz, cleared text[] DEFAULT '{}', questions text[] DEFAULT NULL
)
RETURNS TABLE (
    forecaster text, version text, question_id text, probability float8, day date, age bigint
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT forecaster, version, question_id, probability, day, row_number() OVER (
        PARTITION BY forecaster
        ORDER BY
            forecast_at DESC, row_serial DESC, question_id DESC, row_label DESC, probability DESC)
    FROM (
        SELECT
            *,
            -- A NULL question equals nothing, which makes such a row a question of its own.
            question_id = lead(question_id) OVER (
                PARTITION BY question_id, forecaster
                ORDER BY forecast_at, row_serial, row_label, probability
            ) AS superseded
        FROM skill._heard
        WHERE is_watched AND forecast_at >= since
            -- PostgreSQL 14 looks up = ANY in a hash table, but not <> ALL.
            AND (forecaster = ANY (cleared)) IS NOT TRUE
            AND (questions IS NULL OR question_id = ANY (questions))
    ) AS updates
    WHERE superseded IS NOT TRUE
$$;

COMMENT ON FUNCTION skill._last_words IS
'Of skill._heard, each watched source''s latest on each question; its newest has age 1. The sources
that are cleared are left out.';

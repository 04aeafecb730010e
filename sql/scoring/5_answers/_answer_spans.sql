CREATE OR REPLACE FUNCTION skill._answer_spans(
    policy skill.policy DEFAULT NULL,
    sources text[] DEFAULT NULL,
    with_published boolean DEFAULT FALSE
)
RETURNS TABLE (
    share float8, -- Times the weight of its question.
    -- As in skill._span, but with the tail.
    stands_from float8, stands_until float8, loss float8, probability float8,
    forecast_at timestamptz, withdrawn_at timestamptz, is_last boolean, has_stood boolean,
    chances float8[],
    -- As in skill._answers.
    forecaster text, copy bigint, tail float8, number integer,
    question_id text, topic text, event integer, family integer, result integer, outcome boolean,
    options text[], winner text, is_catch_all boolean, due_at timestamptz, weight float8,
    closes float8, open_share float8, is_fresh boolean, row_serial numeric, row_label text
)
LANGUAGE sql STABLE
AS $$
    SELECT
        weight * skill._share(stands_from, stands_until), stands_from, stands_until, (span).loss,
        (span).probability, (span).forecast_at, (span).withdrawn_at,
        CASE WHEN states_outcome THEN (stands_until > 1 - 1e-12) IS TRUE ELSE (span).is_last END,
        (span).has_stood, (span).chances, forecaster, copy, tail, number,
        question_id, topic, event, family, result, outcome, options, winner, is_catch_all, due_at,
        weight, closes, open_share, is_fresh, row_serial, row_label
    FROM (
        SELECT
            *, unnest(spans) AS span,
            CASE WHEN states_outcome THEN forecasts / (forecasts - 1::float8) ELSE 1 END AS stretch
        FROM skill._answers(policy, sources, with_published)
    ) AS a, LATERAL (
        SELECT
            (span).stands_from * stretch AS stands_from,
            CASE WHEN tail IS NOT NULL AND rule = 'average' AND (span).is_last
                THEN least((span).stands_until + tail, 1) ELSE (span).stands_until * stretch
            END AS stands_until
    ) AS derived
    WHERE NOT (states_outcome AND (span).is_last)
$$;

COMMENT ON FUNCTION skill._answer_spans IS
'One row for each forecast of skill._answers that counts, or that has stood.';

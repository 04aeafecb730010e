CREATE OR REPLACE VIEW skill._span AS
SELECT
    -- Together, these three are an answer. Only a row without a question has a copy.
    NULL::text AS forecaster,
    NULL::integer AS number, -- Of the question.
    NULL::uuid AS copy,
    -- The last forecast of an answer that counts is scored, and those before it are updated.
    NULL::text AS fate,
    NULL::boolean AS stood, -- Whether it could count under some policy.
    -- NULL unless it counts. The first four are parts of its question's life, from 0 to 1.
    NULL::float8 AS stands_from,
    NULL::float8 AS stands_until,
    NULL::float8 AS share,
    NULL::float8 AS open_until, -- Less than 1 after an early resolution.
    NULL::float8 AS loss,
    -- If it stood at an early resolution, the part of the life for which it stands on.
    NULL::float8 AS tail,
    -- Of the forecast.
    NULL::float8 AS probability, -- Of YES, or of the winner.
    NULL::float8[] AS chances, -- Of each of the question's options, rescaled.
    NULL::timestamptz AS forecast_at,
    NULL::timestamptz AS withdrawn_at, -- If that was before its question ended.
    NULL::numeric AS row_serial,
    NULL::text AS row_label,
    NULL::integer AS host_rows,
    NULL::boolean AS own_outcome,
    NULL::text[] AS named,
    NULL::float8[] AS probabilities,
    NULL::boolean[] AS outcomes,
    NULL::text[] AS row_keys,
    -- Of the question.
    NULL::text AS question_id,
    NULL::text AS topic,
    NULL::boolean AS outcome,
    NULL::text[] AS options,
    NULL::text AS winner,
    NULL::boolean AS is_catch_all,
    NULL::timestamptz AS resolved_at,
    NULL::timestamptz AS due_at
WHERE FALSE;

COMMENT ON VIEW skill._span IS 'The type of the rows of skill._spans.';

CREATE OR REPLACE VIEW skill._question AS
SELECT
    NULL::bigint AS fingerprint, -- Of all that its answers depend on.
    NULL::integer AS number, -- From 0: the choices in the order of their keys, then the rest.
    NULL::integer AS batch, -- The same for as many as are scored at once.
    NULL::integer AS event, -- From 1, for the questions that turn on one thing.
    NULL::integer AS family, -- The same for those with the same options, or with none.
    NULL::integer AS result, -- The same for those of a family that ended alike.
    NULL::text AS rule, -- The policy's forecast, or 'equal' where there is no life to average over.
    -- In seconds. Its life runs from the first to the second.
    NULL::float8 AS opens,
    NULL::float8 AS closes,
    NULL::float8 AS ends, -- The earlier of its close and its resolution.
    NULL::float8 AS lead_time, -- Under "lead".
    NULL::boolean AS is_due, -- False until its scheduled close.
    NULL::timestamptz AS due_at, -- The later of its resolution and that close.
    NULL::float8 AS guessed_life,
    NULL::boolean AS has_stand_in_close,
    NULL::jsonb AS version_ends, -- By name, of the versions that ended before it closed.
    NULL::boolean AS has_figures, -- Whether its published figures are to be scored too.
    NULL::skill._fact_store AS facts
WHERE FALSE;

COMMENT ON VIEW skill._question IS 'The type of the rows of skill._questions.';

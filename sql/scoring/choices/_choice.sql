CREATE OR REPLACE VIEW skill._choice AS
SELECT
    -- Those of its own rows come first, and then any that still stand from earlier forecasts.
    NULL::text[] AS options,
    NULL::float8[] AS probabilities,
    NULL::float8 AS total,
    NULL::float8 AS squares,
    -- Of its own rows.
    NULL::boolean[] AS outcomes,
    NULL::text[] AS row_keys,
    NULL::text[] AS winners,
    NULL::text[] AS ruled_out
WHERE FALSE;

COMMENT ON VIEW skill._choice IS 'The type of what a forecast says of a question''s options.';

CREATE OR REPLACE VIEW skill._source_answers AS
SELECT
    NULL::text AS forecaster,
    NULL::timestamptz AS first_at, -- Of its first forecast that counts; NULL if any has no time.
    -- An element for each scored question. Its number is NULL if it has no id.
    NULL::integer[] AS questions,
    NULL::float8[] AS weights,
    NULL::float8[] AS covered,
    NULL::float8[] AS losses
WHERE FALSE;

COMMENT ON VIEW skill._source_answers IS
'The type of what skill._adjusted_scores and skill._answered take.';

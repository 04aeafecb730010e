CREATE OR REPLACE VIEW skill._spread_of AS
SELECT
    NULL::float8 AS error,
    NULL::bigint AS df
WHERE FALSE;

COMMENT ON VIEW skill._spread_of IS 'The type of what skill._spread gives.';

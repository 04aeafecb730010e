CREATE OR REPLACE VIEW skill._outcome_sums AS
SELECT
    NULL::integer AS family,
    NULL::integer AS result,
    NULL::integer AS options, -- NULL for yes or no.
    NULL::boolean AS is_catch_all,
    NULL::float8 AS covered,
    NULL::bigint AS questions -- Only a choice needs this.
WHERE FALSE;

COMMENT ON VIEW skill._outcome_sums IS 'The type of the sums on questions that ended alike.';

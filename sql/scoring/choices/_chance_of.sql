CREATE OR REPLACE FUNCTION skill._chance_of(option text, options text[], probabilities float8[])
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- As skill._flushed, but with no argument used twice, which would stop its inlining.
RETURN coalesce(
    nullif(greatest(probabilities[array_position(options, option)], 1e-100), 1e-100), 0
);

COMMENT ON FUNCTION skill._chance_of IS 'What a choice forecast gave an option; 0 if left out.';

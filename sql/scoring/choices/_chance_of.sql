CREATE OR REPLACE FUNCTION skill._chance_of(option text, options text[], probabilities float8[])
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN skill._flushed(coalesce(probabilities[array_position(options, option)], 0));

COMMENT ON FUNCTION skill._chance_of IS 'What a choice forecast gave an option; 0 if left out.';

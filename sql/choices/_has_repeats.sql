CREATE OR REPLACE FUNCTION skill._has_repeats(options text[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    SELECT count(DISTINCT option COLLATE "C") < count(*) FROM unnest(options) AS option
$$;

COMMENT ON FUNCTION skill._has_repeats IS 'Whether a forecast names an option twice.';

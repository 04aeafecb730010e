CREATE OR REPLACE FUNCTION skill._as_outcome(value boolean)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN value;

CREATE OR REPLACE FUNCTION skill._as_outcome(value float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE value WHEN 1 THEN TRUE WHEN 0 THEN FALSE END;

CREATE OR REPLACE FUNCTION skill._as_outcome(value numeric)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE value WHEN 1 THEN TRUE WHEN 0 THEN FALSE END;

CREATE OR REPLACE FUNCTION skill._as_outcome(value text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN lower(btrim(value)) IN ('yes', 'y', 'true', 't', '1', '1.0') THEN TRUE
    WHEN lower(btrim(value)) IN ('no', 'n', 'false', 'f', '0', '0.0') THEN FALSE
END;

CREATE OR REPLACE FUNCTION skill._as_outcome(value anyenum)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS 'SELECT skill._as_outcome(value::text)';

CREATE OR REPLACE FUNCTION skill._as_outcome(value anyelement, yes text[], no text[])
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE
        WHEN skill._as_word(value) = ANY (no) THEN FALSE
        WHEN skill._as_word(value) = ANY (yes) THEN TRUE
    END
$$;

COMMENT ON FUNCTION skill._as_outcome(boolean) IS 'A boolean host outcome, as it is.';
COMMENT ON FUNCTION skill._as_outcome(float8) IS 'Exactly 1 or 0 as yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(numeric) IS 'The same, without rounding to float8 first.';
COMMENT ON FUNCTION skill._as_outcome(text) IS 'A word for yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(anyenum) IS 'An enum label for yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(anyelement, text[], text[]) IS
'One of the host''s own words for yes or no, else NULL. Slower than the others.';

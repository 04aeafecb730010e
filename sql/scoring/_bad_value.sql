CREATE OR REPLACE FUNCTION skill._bad_value(probability float8, has_outcome boolean)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN probability IS NULL THEN 'no_probability'
    -- PostgreSQL sorts NaN above every number, so this catches it too.
    WHEN probability NOT BETWEEN 0 AND 1 THEN 'bad_probability'
    WHEN NOT has_outcome THEN 'bad_outcome'
END;

COMMENT ON FUNCTION skill._bad_value IS 'Why a row''s own values cannot be scored, or NULL.';

CREATE OR REPLACE FUNCTION skill._own_reason(
    forecaster text, is_void boolean, probability float8, has_outcome boolean
)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN NOT skill._is_named(forecaster)
        THEN CASE WHEN skill._is_blank(forecaster) THEN 'unattributed' ELSE 'long_name' END
    WHEN is_void THEN 'void'
    WHEN probability IS NULL THEN 'no_probability'
    -- PostgreSQL sorts NaN above every number, so this catches it too.
    WHEN probability NOT BETWEEN 0 AND 1 THEN 'bad_probability'
    WHEN NOT has_outcome THEN 'bad_outcome'
END;

COMMENT ON FUNCTION skill._own_reason IS 'Why a forecast''s own values cannot be scored, or NULL.';
